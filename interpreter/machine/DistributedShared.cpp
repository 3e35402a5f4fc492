#include "interpreter/machine/DistributedShared.h"

namespace gpuproof::interpreter {
namespace {

/// One more rank stands for all that are outside the cluster.
uint64_t rankCount(const Machine &machine) { return machine.launch.blocksPerCluster() + 1; }

Address strideOfRanks(const Machine &machine) {
  return machine.kernel.objects.size() << WindowBits;
}

std::optional<uint64_t> rankOf(const Machine &machine, Address address) {
  if (!machine.program.hasPeers || windowOf(address) == 0 || machine.pointsToObject(address))
    return std::nullopt;
  const uint64_t rank = (windowOf(address) - 1) / machine.kernel.objects.size() - 1;
  return rank < rankCount(machine) ? std::optional(rank) : std::nullopt;
}

bool isShared(const Machine &machine, Address address) {
  return machine.pointsToObject(address) &&
         machine.program.spaces[objectOf(address)] == ir::Space::Shared;
}

void report(Machine &machine, AbsentPeer::Cause cause, const RemoteAccess &visit,
            const Triple &owner = {}) {
  machine.log.report(
      {.one = visit.eventId.instruction, .variant = static_cast<uint32_t>(cause)},
      [&] { return AbsentPeer{cause, machine.log.stepOf(visit.eventId), visit.place, owner}; });
}

} // namespace

Address ownAddressOf(const Machine &machine, Address address) {
  const std::optional<uint64_t> rank = rankOf(machine, address);
  return rank ? address - (*rank + 1) * strideOfRanks(machine) : address;
}

bool mapSharedRank(Machine &machine, Thread &thread, const Operation &operation) {
  const Value pointer = thread.registers[operation.operands[0]];
  const Value rank = thread.registers[operation.operands[1]];
  Value &result = thread.registers[operation.result];
  result = Unknown;
  if (pointer.unknown || rank.unknown)
    return true;
  const Address own = ownAddressOf(machine, pointer.bits);
  if (!isShared(machine, own))
    return machine.stop(thread, Obstacle::Cause::WildPointer, operation.instruction);
  if (machine.kernel.objects.size() * (rankCount(machine) + 1) >= lowBits(64 - WindowBits))
    return machine.stop(thread, Obstacle::Cause::Unsupported, operation.instruction);
  result = {rank.bits == machine.launch.rankOf(thread.block)
                ? own
                : own + std::min(rank.bits + 1, rankCount(machine)) * strideOfRanks(machine)};
  return true;
}

std::optional<Pointer> resolve(Machine &machine, Thread &thread, const EventId &access,
                               Value address, uint64_t size) {
  const Address own = ownAddressOf(machine, address.bits);
  const std::optional<uint64_t> rank = rankOf(machine, address.bits);
  if (!address.unknown && windowOf(address.bits) == 0)
    machine.reportNull(access, address.bits, size);
  // A thread that runs alone has no peers.
  if (address.unknown || !machine.isAddressable(own, size) ||
      (rank && (!isShared(machine, own) || thread.home->cluster == nullptr))) {
    machine.stop(thread,
                 address.unknown ? Obstacle::Cause::UnknownValue : Obstacle::Cause::WildPointer,
                 access.instruction);
    return std::nullopt;
  }
  if (!rank || rank == machine.launch.rankOf(thread.block))
    return Pointer{own};

  const RemoteAccess visit = {
      access, machine.order.epochOf(thread), {objectOf(own), offsetOf(own), size}};
  if (rank == machine.launch.blocksPerCluster()) {
    report(machine, AbsentPeer::Cause::OutsideCluster, visit);
    thread.state = Thread::State::Stopped;
    return std::nullopt;
  }
  Block &owner = *thread.home->cluster->blocks[*rank];
  if (!HappensBefore::knownTo(thread)[SharedChannel].hasHeardFrom(owner.number))
    report(machine, AbsentPeer::Cause::NotStarted, visit, owner.id);
  owner.sync.remoteAccesses[{access.instruction, thread.block, thread.number}] = visit;
  return Pointer{own, &owner};
}

void reportLateRemoteAccesses(Machine &machine, const Block &block) {
  if (block.sync.remoteAccesses.empty())
    return;
  // The memory is there until the last thread has exited.
  VectorClock known;
  for (const Agent &agent : block.sync.agents)
    known.join(agent.known[SharedChannel]);
  for (const auto &[key, visit] : block.sync.remoteAccesses)
    if (!known.covers(visit.epoch))
      report(machine, AbsentPeer::Cause::Exited, visit, block.id);
}

} // namespace gpuproof::interpreter
