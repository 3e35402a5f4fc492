#include "interpreter/sync/BlockBarriers.h"

#include "interpreter/sync/AsyncCopies.h"
#include "interpreter/sync/Collectives.h"
#include "interpreter/sync/Mbarriers.h"
#include "interpreter/sync/WarpBarriers.h"
#include "interpreter/sync/WorkGroupCopies.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::interpreter {
namespace {

using ir::GroupKind;
using ir::Opcode;
using State = Thread::State;

bool waitsForBlock(const Thread *thread) {
  return thread->state == State::Waiting && !hasMembers(thread->group);
}

/// Only a block's aligned barrier needs all threads at one instruction.
bool mayMeetApart(const Machine &machine, const Thread &a, const Thread &b) {
  const auto pairsByCount = [&](const Thread &thread) {
    return thread.group != GroupKind::Block || machine.instructionAt(thread).has<ir::Unaligned>();
  };
  return a.group == b.group && pairsByCount(a) && pairsByCount(b);
}

/// For when all have joined `arrived`.
void noteParting(Machine &machine, const Thread &arrived) {
  Cluster &cluster = *arrived.home->cluster;
  if (!mayMeetApart(machine, arrived, arrived))
    return cluster.parting.reset();
  for (const Block *block : cluster.order)
    for (const Thread *other : block->order)
      if ((block == arrived.home || arrived.group != GroupKind::Block) && waitsForBlock(other) &&
          other->point != arrived.point) {
        if (!cluster.parting)
          cluster.parting =
              describeDivergence(machine, Divergence::Cause::Elsewhere, arrived, *other);
        return;
      }
  cluster.parting.reset();
}

/// Whether all of the block have joined `arrived`. Fails if one never will.
Progress gather(Machine &machine, const Thread &arrived, const Block &block) {
  bool isComplete = true;
  for (const Thread *other : block.order) {
    std::optional<Divergence::Cause> cause;
    if (other->state == State::Exited)
      cause = forgivesExits(machine, arrived) || hasReturnedBefore(machine, arrived, *other)
                  ? std::nullopt
                  : std::optional(Divergence::Cause::Exited);
    else if (!waitsForBlock(other) || (&block != arrived.home && other->group == GroupKind::Block))
      isComplete = false;
    else if (other->point != arrived.point && !mayMeetApart(machine, arrived, *other))
      cause = Divergence::Cause::Elsewhere;
    else if (haveOtherArguments(machine, arrived, *other))
      cause = Divergence::Cause::OtherArguments;
    if (!cause)
      continue;
    if (const std::optional<Divergence> &parting = block.cluster->parting)
      reportDivergence(machine, *parting);
    else
      reportDivergence(machine, *cause, arrived, *other);
    return Progress::Failed;
  }
  return isComplete ? Progress::Made : Progress::None;
}

std::vector<Thread *> waitingIn(Block &block) {
  std::vector<Thread *> waiting;
  llvm::copy_if(llvm::make_pointer_range(block.threads), std::back_inserter(waiting),
                waitsForBlock);
  return waiting;
}

void resumeAll(const Machine &machine, Block &block, Value result = {}) {
  for (Thread &thread : block.threads)
    if (thread.state == State::Waiting) {
      thread.lastSeen = thread.eventId(machine.operationAt(thread).instruction);
      machine.resume(thread, result);
      thread.branchTrace.start = thread.point;
      thread.branchTrace.turns.clear();
    }
}

/// For a block that is about to pass a barrier. In lock step, a lane goes with its warp.
void noteReturns(const Machine &machine, const Thread &arrived) {
  Block &block = *arrived.home;
  if (forgivesExits(machine, arrived))
    return block.sync.returned.clear();
  for (const Thread &thread : block.threads)
    if (thread.state == State::Exited)
      block.sync.returned.try_emplace(thread.agent, std::ranges::max(block.sync.lastBarrier));
  for (const Thread &thread : block.threads)
    if (thread.state != State::Exited)
      block.sync.returned.erase(thread.agent);
}

/// Performs what the block waits for, and returns whether it can go on.
bool perform(Machine &machine, Thread &arrived, uint64_t lastStep) {
  Block &block = *arrived.home;
  const Operation &rendezvous = machine.operationAt(arrived);
  switch (rendezvous.opcode) {
  case Opcode::Barrier:
    noteReturns(machine, arrived);
    passBarrier(machine, &block);
    return true;
  case Opcode::Collective:
    passCollective(machine, waitingIn(block));
    return true;
  case Opcode::WorkGroupCopy: {
    const std::optional<uint64_t> event = startWorkGroupCopy(machine, arrived, lastStep);
    if (event)
      resumeAll(machine, block, {*event});
    return event.has_value();
  }
  case Opcode::AsyncCopy:
    if (!startAsyncCopy(machine, waitingIn(block), rendezvous.instruction))
      return false;
    break;
  case Opcode::WaitGroupEvents:
    waitGroupEvents(machine, arrived);
    break;
  default:
    llvm_unreachable("no block waits at such an instruction");
  }
  resumeAll(machine, block);
  return true;
}

Progress settleBlock(Machine &machine, Block &block, uint64_t lastStep) {
  if (machine.program.meetsPartly &&
      (wakeAfterPhases(machine, block) || releaseGroups(machine, block.threads) == Progress::Made))
    return Progress::Made;
  const auto first = llvm::find_if(block.order, waitsForBlock);
  if (first == block.order.end())
    return Progress::None;

  Thread &arrived = **first;
  const bool spansBlocks = arrived.group != GroupKind::Block;
  Progress progress = gather(machine, arrived, block);
  if (progress == Progress::Made && spansBlocks)
    for (const Block *other : block.cluster->order)
      if (const Progress part = gather(machine, arrived, *other); part != Progress::Made)
        return part;
  if (progress != Progress::Made)
    return progress;
  noteParting(machine, arrived);
  if (machine.log.hasWantedFault() || arrived.group == GroupKind::Grid)
    return Progress::None;
  if (spansBlocks)
    passBarrier(machine, block.cluster->order);
  return spansBlocks || perform(machine, arrived, lastStep) ? Progress::Made : Progress::Failed;
}

/// Barrier 0 is also that of the whole block, which the IR keeps apart.
bool mayPairWithBlockBarrier(const Block &block) {
  return block.sync.namedBarriers.contains(0) && llvm::any_of(block.order, waitsForBlock);
}

void reportParked(Machine &machine, const Thread &parked) {
  const Operation &wait = machine.operationAt(parked);
  machine.log.report({wait.instruction}, [&] {
    Deadlock fault{machine.stepAt(parked)};
    if (const Mbarrier *const mbarrier = awaitedMbarrier(machine, parked)) {
      fault.arrivals = mbarrier->arrivals;
      fault.bytes = mbarrier->bytes;
    } else {
      const NamedBarrierPhase &round =
          parked.home->sync.namedBarriers.at(parked.registers[wait.operands[0]].bits);
      fault.arrivals = round.expected - round.arrived;
    }
    const auto other = llvm::find_if(parked.home->order, [&](const Thread *thread) {
      return thread->state != State::Exited && thread->point != parked.point;
    });
    if (other != parked.home->order.end())
      fault.other = machine.stepAt(**other);
    return fault;
  });
}

} // namespace

Progress releaseWaiters(Machine &machine, Cluster &cluster, uint64_t lastStep) {
  Progress progress = Progress::None;
  for (Block *block : cluster.order)
    if (progress != Progress::Failed)
      progress |= settleBlock(machine, *block, lastStep);
  return progress;
}

const Thread *findGridBarrier(const Cluster &cluster) {
  const bool areAllThere = llvm::all_of(cluster.order, [](const Block *block) {
    return llvm::all_of(block->order, [](const Thread *thread) {
      return waitsForBlock(thread) && thread->group == GroupKind::Grid;
    });
  });
  return areAllThere ? cluster.order.front()->order.front() : nullptr;
}

void passBarrier(Machine &machine, llvm::ArrayRef<Block *> blocks) {
  const Thread &arrived = **llvm::find_if(blocks.front()->order, waitsForBlock);
  machine.order.passBarrier(blocks,
                            arrived.registers[machine.operationAt(arrived).operands[0]].bits);
  for (Block *block : blocks)
    resumeAll(machine, *block);
}

void reportDeadlock(Machine &machine, const Cluster &cluster) {
  for (const Block *block : cluster.order)
    if (mayPairWithBlockBarrier(*block)) {
      machine.log.obstruct(
          {Obstacle::Cause::Unsupported, block->sync.namedBarriers.at(0).firstArrival.instruction});
      return;
    }
  if (llvm::any_of(cluster.order,
                   [&](const Block *block) { return reportMissingMember(machine, *block); }))
    return;
  for (const Block *block : cluster.order)
    for (const Thread *thread : block->order)
      if (thread->state == State::Parked) {
        reportParked(machine, *thread);
        return;
      }
}

} // namespace gpuproof::interpreter
