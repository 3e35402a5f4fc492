// The asynchronous copies that CUDA's threads start, and the groups in which they await them.
#include "interpreter/Transfers.h"

#include "interpreter/Peers.h"
#include "interpreter/Phases.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::interpreter {
namespace {

using ir::Completion;

std::vector<Thread::OpenTransfer> &openTransfers(Thread &thread, Completion completion) {
  return thread.transfers[static_cast<size_t>(completion)];
}

/// Empty if the operand is no pointer to an object.
std::optional<ir::Space> spaceOf(const Machine &machine, Value pointer) {
  const Address own = withoutPeer(machine, pointer.bits);
  if (pointer.unknown || !machine.pointsToObject(own))
    return std::nullopt;
  return machine.program.spaces[objectOf(own)];
}

bool goesWrongWay(const Machine &machine, ir::AsyncCopyKind kind, llvm::ArrayRef<Value> operands) {
  return kind.instruction != ir::CopyInstruction::Library &&
         llvm::any_of(std::array{false, true}, [&](bool isSource) {
           const auto space =
               spaceOf(machine, operands[isSource ? TransferSource : TransferDestination]);
           return space && operands[isSource ? TransferSourceBytes : TransferBytes].bits != 0 &&
                  (space == ir::Space::Private ||
                   !kind.allows(isSource, space == ir::Space::Shared));
         });
}

bool mustEndWithBlock(const Machine &machine, ir::AsyncCopyKind kind,
                      llvm::ArrayRef<Value> operands) {
  return operands[TransferBytes].bits != 0 &&
         llvm::any_of(std::array{false, true}, [&](bool isSource) {
           return kind.mustEndWithBlock(isSource) &&
                  spaceOf(machine, operands[isSource ? TransferSource : TransferDestination]) ==
                      ir::Space::Shared;
         });
}

bool moveBytes(Machine &machine, llvm::ArrayRef<Thread *> callers, ir::ValueId id,
               FlightNumber flight) {
  Thread &thread = *callers.front();
  const auto operands = machine.operandsOf(thread, id);
  const uint64_t bytes = operands[TransferBytes].bits;
  const uint64_t sourceBytes = std::min(bytes, operands[TransferSourceBytes].bits);
  const auto find = [&](TransferOperand operand, uint64_t size) {
    const Stamp stamp = thread.stamp(id, operand == TransferDestination);
    return size == 0 ? Pointer{} : resolve(machine, thread, stamp, operands[operand], size);
  };
  const std::optional<Pointer> from = find(TransferSource, sourceBytes);
  const std::optional<Pointer> to = from ? find(TransferDestination, bytes) : std::nullopt;
  if (!to)
    return false;

  for (uint64_t done = 0; done < bytes; done += sizeof(uint64_t)) {
    if (machine.stepsTaken() >= machine.options.steps || machine.log.hasEnded())
      return machine.stop(thread, Obstacle::Cause::OutOfSteps, id);
    const auto sizeUpTo = [&](uint64_t end) {
      return static_cast<unsigned>(std::min<uint64_t>(end - done, sizeof(uint64_t)));
    };
    Chunk data{};
    if (done < sourceBytes)
      data = machine.read(thread, {thread.stamp(id),
                                   *from + done,
                                   {sizeUpTo(sourceBytes)},
                                   AccessKind::Copy,
                                   flight,
                                   callers});
    data.size = sizeUpTo(bytes);
    machine.write(thread,
                  {thread.stamp(id, true), *to + done, data, AccessKind::Copy, flight, callers});
    machine.spend(1);
  }
  return true;
}

} // namespace

bool startTransfer(Machine &machine, llvm::ArrayRef<Thread *> callers, ir::ValueId id) {
  Thread &starter = *callers.front();
  const auto kind = machine.kernel[id].as<ir::AsyncCopyKind>();
  const auto operands = machine.operandsOf(starter, id);
  if (goesWrongWay(machine, kind, operands)) {
    machine.reportMisuse(AsyncMisuse::Cause::WrongDirection, starter.stamp(id));
    starter.state = Thread::State::Stopped;
    return false;
  }
  const bool needsBlock = mustEndWithBlock(machine, kind, operands);
  const Completion completion = kind.completion;
  const FlightNumber flight =
      machine.order.startFlight(completion == Completion::Phase ? 1 : callers.size());
  if (!moveBytes(machine, callers, id, flight))
    return false;
  if (completion == Completion::Phase) {
    if (needsBlock) {
      std::erase_if(starter.deliveries,
                    [&](const CopyInFlight &old) { return old.call.instruction == id; });
      starter.deliveries.push_back({flight, starter.stamp(id, true)});
    }
    return reportToPhase(machine, callers, id, flight);
  }

  for (const auto [place, caller] : llvm::enumerate(callers)) {
    const ir::ValueId call = place == 0 ? id : machine.operationAt(*caller).instruction;
    const Thread::OpenTransfer open = {
        static_cast<int64_t>(machine.operandsOf(*caller, call)[TransferCompletion].bits),
        static_cast<FlightNumber>(flight + place),
        needsBlock ? std::optional(caller->stamp(call)) : std::nullopt};
    openTransfers(*caller, completion).push_back(open);
    if (completion == Completion::BulkGroup)
      openTransfers(*caller, Completion::BulkGroupSource).push_back(open);
  }
  return true;
}

void awaitGroups(Machine &machine, Thread &thread, Completion completion, int64_t group) {
  if (completion == Completion::BulkGroup)
    awaitGroups(machine, thread, Completion::BulkGroupSource, group);
  std::vector<Thread::OpenTransfer> &open = openTransfers(thread, completion);
  const auto newer = llvm::find_if(open, [&](const auto &each) { return each.group >= group; });
  for (const Thread::OpenTransfer &transfer : llvm::make_range(open.begin(), newer))
    if (completion == Completion::BulkGroupSource)
      machine.order.endReads(transfer.flight, machine.order.momentOf(thread));
    else
      machine.order.endFlight(transfer.flight, machine.order.momentOf(thread));
  open.erase(open.begin(), newer);
}

void reportUnfinishedTransfers(Machine &machine, const Block &block) {
  for (const Thread &thread : block.threads) {
    // A bulk group needs shared memory only as its source.
    for (const Completion completion : {Completion::Group, Completion::BulkGroupSource})
      for (const Thread::OpenTransfer &open : thread.transfers[static_cast<size_t>(completion)])
        if (open.call)
          machine.reportMisuse(AsyncMisuse::Cause::OutlastsBlock, *open.call);
    for (const CopyInFlight &copy : thread.deliveries)
      if (llvm::none_of(block.threads, [&](const Thread &waiter) {
            return machine.order.hasEndedFor({.stamp = copy.call, .when = copy.flight}, waiter,
                                             SharedChannel);
          }))
        machine.reportMisuse(AsyncMisuse::Cause::OutlastsBlock, copy.call);
  }
}

} // namespace gpuproof::interpreter
