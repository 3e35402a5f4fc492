#include "interpreter/sync/WarpBarriers.h"

#include "interpreter/sync/AsyncCopies.h"
#include "interpreter/sync/Collectives.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::interpreter {
namespace {

using ir::GroupKind;
using ir::Opcode;
using ir::WarpLanes;
using State = Thread::State;
using Threads = llvm::SmallVector<Thread *, WarpLanes>;

/// The threads that a call names and the block has. Equal sets of lanes compare equal.
struct Members {
  uint32_t first;
  uint32_t end;
  /// Repeats for each warp.
  uint32_t mask;

  bool operator==(const Members &) const = default;
  bool has(uint32_t number) const { return (mask >> number % WarpLanes & 1) != 0; }
};

Members membersOf(const Thread &thread) {
  const bool isMask = thread.group == GroupKind::Lanes;
  const uint32_t size = isMask ? WarpLanes : std::max(thread.members, WarpLanes);
  const uint32_t first = thread.number & ~(size - 1);
  const uint32_t count = std::min<size_t>(size, thread.home->threads.size() - first);
  const uint64_t mask = isMask ? thread.members
                               : lowBits(std::min(thread.members, WarpLanes))
                                     << (thread.number % WarpLanes & ~(thread.members - 1));
  return {first, first + count, static_cast<uint32_t>(mask & lowBits(std::min(count, WarpLanes)))};
}

bool asksForActiveLanes(const Thread &thread) {
  return waitsForGroup(thread) && thread.group == GroupKind::Lanes && thread.members == 0;
}

bool areOfOneKind(const ir::Instruction &a, const ir::Instruction &b) {
  if (a.opcode != b.opcode || a.width != b.width)
    return false;
  if (a.opcode != Opcode::Collective)
    return a.opcode == Opcode::Barrier || a.detail == b.detail;
  return a.as<ir::Collective>().kind == b.as<ir::Collective>().kind &&
         a.as<ir::Collective>().combination == b.as<ir::Collective>().combination;
}

bool isUnalignedBarrier(const ir::Instruction &call) {
  return call.has<ir::NamedBarrierKind>() && !call.as<ir::NamedBarrierKind>().isAligned;
}

class Rendezvous {
public:
  Rendezvous(Machine &machine, Thread &host)
      : machine(machine), host(host), id(machine.operationAt(host).instruction),
        call(machine.kernel[id]), members(membersOf(host)) {}

  /// Returns the first member that has not come, if any.
  const Thread *gather() {
    for (uint32_t number = members.first; number < members.end; ++number) {
      Thread &member = host.home->threads[number];
      if (!members.has(number))
        continue;
      if (isAtSuchACall(member) && membersOf(member) == members)
        callers.push_back(&member);
      else if (member.state == State::Exited &&
               (host.group != GroupKind::SubGroup || hasReturnedBefore(machine, host, member)))
        exited.push_back(&member);
      else
        return &member;
    }
    return nullptr;
  }

  bool isAtSuchACall(const Thread &member) const {
    if (!waitsForGroup(member))
      return false;
    const ir::Instruction &theirs = machine.instructionAt(member);
    return member.point == host.point || (isUnalignedBarrier(call) && isUnalignedBarrier(theirs)) ||
           (host.group != GroupKind::SubGroup && member.group != GroupKind::SubGroup &&
            areOfOneKind(call, theirs));
  }

  /// Once all are gathered.
  void pass() {
    if (findFault() || !perform())
      for (Thread *caller : callers)
        caller->state = State::Stopped;
  }

private:
  bool findFault() {
    for (const Thread *caller : callers) {
      if (haveOtherArguments(machine, host, *caller)) {
        reportDivergence(machine, Divergence::Cause::OtherArguments, host, *caller);
        return true;
      }
      for (const Thread *gone : exited)
        if (wentPast(machine, *caller, *gone)) {
          reportDivergence(machine, Divergence::Cause::WentPast, *caller, *gone);
          return true;
        }
    }
    return false;
  }

  bool perform() {
    for (Thread *caller : callers)
      caller->lastSeen = caller->eventId(machine.operationAt(*caller).instruction);
    if (call.opcode == Opcode::Collective) {
      passCollective(machine, callers);
      return true;
    }
    if (call.opcode == Opcode::NamedBarrier)
      return arriveAtNamedBarrier();
    if (call.opcode == Opcode::Barrier)
      passBarrier();
    else if (!startAsyncCopy(machine, callers, machine.operationAt(*callers.front()).instruction))
      return false;
    for (Thread *caller : callers)
      machine.resume(*caller);
    return true;
  }

  void release(Clocks &into, unsigned flags) {
    machine.order.release(callers, into, flags);
    machine.order.shareFences(callers);
  }

  void passBarrier() {
    const unsigned flags = machine.operandsOf(host, id)[0].bits;
    Clocks past;
    release(past, flags);
    for (const Thread *caller : callers)
      machine.order.acquire(*caller, past, flags);
  }

  bool arriveAtNamedBarrier() {
    const auto operands = machine.operandsOf(host, id);
    const auto expected = static_cast<uint32_t>(operands[1].bits);
    std::map<uint32_t, NamedBarrierPhase> &namedBarriers = host.home->sync.namedBarriers;
    const auto entry =
        namedBarriers.try_emplace(operands[0].bits, NamedBarrierPhase{host.eventId(id), expected})
            .first;
    NamedBarrierPhase &round = entry->second;
    if (round.expected != expected) {
      machine.log.report({id, round.firstArrival.instruction}, [&] {
        const Step first = machine.log.stepOf(round.firstArrival);
        return Divergence{Divergence::Cause::OtherArguments, machine.stepAt(host), first.thread,
                          first};
      });
      return false;
    }
    release(round.released, ir::FenceAll);
    for (Thread *caller : callers)
      if (!machine.instructionAt(*caller).as<ir::NamedBarrierKind>().waits) {
        machine.resume(*caller);
      } else {
        caller->state = State::Parked;
        round.parked.push_back(caller);
      }
    // The hardware counts warps, however few threads they have.
    round.arrived += WarpLanes;
    if (round.arrived >= round.expected) {
      machine.order.shareFences(round.parked);
      for (Thread *parked : round.parked) {
        machine.order.acquire(*parked, round.released);
        machine.resume(*parked);
      }
      namedBarriers.erase(entry);
    }
    return true;
  }

  Machine &machine;
  Thread &host;
  ir::ValueId id;
  const ir::Instruction &call;
  Members members;
  Threads callers;
  Threads exited;
};

/// Answers the earliest such call of the thread's warp, so that its lanes may catch up with others.
void nameActiveLanes(Machine &machine, const Thread &thread) {
  const Members warp = membersOf(thread);
  Threads active;
  for (Thread &lane : std::span(thread.home->threads).subspan(warp.first, warp.end - warp.first)) {
    if (!asksForActiveLanes(lane))
      continue;
    if (!active.empty() && machine.flow.precedes(lane.point, active.front()->point))
      active.clear();
    if (active.empty() || lane.point == active.front()->point)
      active.push_back(&lane);
  }
  passCollective(machine, active);
}

} // namespace

Progress releaseGroups(Machine &machine, std::span<Thread> threads) {
  Progress progress = Progress::None;
  for (Thread &thread : threads)
    if (waitsForGroup(thread) && !asksForActiveLanes(thread))
      if (Rendezvous rendezvous(machine, thread); rendezvous.gather() == nullptr) {
        rendezvous.pass();
        progress = Progress::Made;
      }
  if (progress == Progress::Made)
    return progress;

  std::optional<unsigned> lastWarp;
  for (const Thread &thread : threads)
    if (asksForActiveLanes(thread) && lastWarp != thread.number / WarpLanes) {
      nameActiveLanes(machine, thread);
      lastWarp = thread.number / WarpLanes;
      progress = Progress::Made;
    }
  return progress;
}

bool reportMissingMember(Machine &machine, const Block &block) {
  for (Thread *thread : block.order) {
    if (!waitsForGroup(*thread))
      continue;
    Rendezvous rendezvous(machine, *thread);
    const Thread *const missing = rendezvous.gather();
    if (missing == nullptr || missing->state == State::Parked)
      continue;
    reportDivergence(machine,
                     missing->state == State::Exited      ? Divergence::Cause::Exited
                     : rendezvous.isAtSuchACall(*missing) ? Divergence::Cause::OtherMask
                                                          : Divergence::Cause::Elsewhere,
                     *thread, *missing);
    return true;
  }
  return false;
}

} // namespace gpuproof::interpreter
