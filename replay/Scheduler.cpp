// Decides which thread runs, and brings the threads of a block together.
#include "replay/Scheduler.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::replay {
namespace {

using State = Thread::State;

constexpr uint64_t LongestTurn = 1 << 14;
/// What each thread still gets after a wanted fault, in which to break an assumption.
constexpr uint64_t LastTurn = 1 << 11;

bool isIn(std::span<const Thread> threads, State state) {
  return llvm::any_of(threads, [&](const Thread &thread) { return thread.state == state; });
}

/// In lock step, no thread gets ahead of one that has stopped.
bool canRun(std::span<const Thread> crew) {
  return isIn(crew, State::Running) && !isIn(crew, State::Stopped);
}

} // namespace

Scheduler::Scheduler(Machine &machine, const Scenario &scenario)
    : machine(machine), scenario(scenario), executor(machine),
      crewSize(machine.options.warpSize.value_or(1)) {
  threads.reserve(machine.launch.threadCount());
  for (uint32_t number = 0; number < machine.launch.threadCount(); ++number)
    threads.push_back(machine.makeThread(number));
}

void Scheduler::runLaunch() {
  const uint32_t blocks = machine.launch.blockCount();
  bool isComplete = machine.launch.runsAllBlocks();
  for (uint32_t block = 0; block < blocks; ++block) {
    if (machine.stepsTaken() >= machine.options.steps)
      machine.log.endRun({Obstacle::Cause::OutOfSteps, std::nullopt});
    if (machine.log.hasEnded() || machine.log.hasWantedFault())
      return;
    // A block that never ends leaves as many steps to the others as it takes.
    const uint64_t left = machine.options.steps - machine.stepsTaken();
    lastStep = machine.options.steps - (block + 1 < blocks ? left / 2 : 0);
    isComplete &= runBlock(block);
  }
  if (isComplete)
    machine.findCoverageGaps();
}

void Scheduler::orderThreads(const Triple &block) {
  order.clear();
  crews.clear();
  std::vector<bool> hasThread(threads.size());
  std::vector<bool> hasCrew(threads.size());
  const auto add = [&](size_t number) {
    const size_t first = number - number % crewSize;
    if (!hasThread[number])
      order.push_back(&threads[number]);
    if (!hasCrew[first])
      crews.push_back(Crew(threads).subspan(first, std::min(crewSize, threads.size() - first)));
    hasThread[number] = hasCrew[first] = true;
  };
  for (const ThreadName &name : scenario.focus)
    if (name.block == block)
      add(machine.launch.numberOfThread(name.thread));
  crewsInFocus = crews.size();
  for (size_t number = 0; number < threads.size(); ++number)
    add(number);
}

bool Scheduler::runBlock(uint32_t block) {
  machine.startBlock(block);
  for (Thread &thread : threads)
    machine.startThread(thread);
  if (order.empty() || !scenario.focus.empty())
    orderThreads(machine.launch.blockAt(block));

  Copies copies(machine);
  while (true) {
    runToMeeting();
    if (machine.log.hasEnded())
      return false;
    const auto arrived =
        llvm::find_if(order, [](const Thread *thread) { return thread->state == State::Waiting; });
    if (arrived != order.end() && findDivergence(**arrived))
      return false;
    if (isIn(threads, State::Running) || isIn(threads, State::Stopped))
      return false;
    if (arrived == order.end()) {
      copies.reportUnfinished();
      noteEndOfBlock({order.front()->name, std::nullopt});
      return true;
    }
    // Blocks run one after another, so none can go on from a barrier that waits for the others.
    if (const ir::ValueId meeting = machine.operationAt(**arrived).instruction;
        teamOf(machine.kernel[meeting]) == ir::Team::Grid && scenario.gridSize != Triple{1, 1, 1}) {
      noteEndOfBlock({(*arrived)->name, machine.log.stepOf((*arrived)->stamp(meeting))});
      machine.log.obstruct({Obstacle::Cause::Unsupported, meeting});
      return false;
    }
    if (machine.log.hasWantedFault() || !passMeeting(**arrived, copies))
      return false;
  }
}

void Scheduler::noteEndOfBlock(const BlockEnd &end) {
  if (!firstEnd)
    firstEnd = end;
  const BlockEnd &waiting = end.barrier ? end : *firstEnd;
  const BlockEnd &other = end.barrier ? *firstEnd : end;
  if (!waiting.barrier ||
      (other.barrier && other.barrier->instruction == waiting.barrier->instruction &&
       other.barrier->iterations == waiting.barrier->iterations))
    return;
  machine.log.report({waiting.barrier->instruction}, [&] {
    return Divergence{other.barrier ? Divergence::Cause::Elsewhere : Divergence::Cause::Exited,
                      *waiting.barrier, other.thread, other.barrier};
  });
}

void Scheduler::runInLockStep(Crew warp, uint64_t steps) {
  const uint64_t limit = machine.stepsTaken() + steps;
  while (machine.stepsTaken() < limit && !machine.log.hasEnded() && canRun(warp)) {
    std::optional<Point> earliest;
    for (const Thread &thread : warp)
      if (thread.state == State::Running &&
          (!earliest || machine.flow.precedes(thread.point, *earliest)))
        earliest = thread.point;
    for (Thread &thread : warp)
      if (thread.state == State::Running && thread.point == earliest)
        executor.step(thread);
  }
}

void Scheduler::takeTurns(std::span<const Crew> candidates, uint64_t limit) {
  const bool hadWantedFault = machine.log.hasWantedFault();
  std::vector<Crew> running(candidates.begin(), candidates.end());
  while (true) {
    llvm::erase_if(running, [](Crew crew) { return !canRun(crew); });
    if (running.empty() || machine.stepsTaken() >= limit)
      return;
    const uint64_t turn =
        std::clamp<uint64_t>((limit - machine.stepsTaken()) / running.size(), 1, LongestTurn);
    for (const Crew crew : running) {
      if (machine.log.hasEnded() || machine.log.hasWantedFault() != hadWantedFault)
        return;
      if (crew.size() > 1 || scenario.interleaves)
        runInLockStep(crew, scenario.interleaves ? 1 : turn);
      else
        executor.run(crew.front(), turn);
    }
  }
}

void Scheduler::runToMeeting() {
  // The threads in focus may be spinning on the others, so they cannot have all the steps.
  const uint64_t left = lastStep - std::min(lastStep, machine.stepsTaken());
  takeTurns(std::span(crews).first(crewsInFocus), lastStep - left / 4);
  if (!machine.log.hasWantedFault())
    takeTurns(crews, lastStep);
  if (machine.log.hasWantedFault())
    takeTurns(crews, machine.stepsTaken() + LastTurn * threads.size());
  if (llvm::any_of(crews, canRun))
    machine.log.obstruct({Obstacle::Cause::OutOfSteps, std::nullopt});
}

std::optional<Divergence::Cause> Scheduler::compare(const Thread &arrived,
                                                    const Thread &other) const {
  const ir::ValueId meeting = machine.operationAt(arrived).instruction;
  if (other.state == State::Exited &&
      !llvm::is_contained(machine.options.forgivingBarriers, meeting))
    return Divergence::Cause::Exited;
  if (other.state != State::Waiting)
    return std::nullopt;
  if (other.point != arrived.point)
    return Divergence::Cause::Elsewhere;
  for (const ir::ValueId operand : machine.kernel[meeting].operands)
    if (const Slot slot = machine.program.slots[operand];
        arrived.registers[slot].bits != other.registers[slot].bits)
      return Divergence::Cause::OtherArguments;
  return std::nullopt;
}

bool Scheduler::findDivergence(const Thread &arrived) {
  const ir::ValueId here = machine.operationAt(arrived).instruction;
  for (const Thread *other : order) {
    const std::optional<Divergence::Cause> cause = compare(arrived, *other);
    if (!cause)
      continue;
    const bool hasExited = other->state == State::Exited;
    const ir::ValueId there = hasExited ? here : machine.operationAt(*other).instruction;
    machine.log.report({here, there}, [&] {
      Divergence fault{*cause, machine.log.stepOf(arrived.stamp(here)), other->name};
      if (!hasExited)
        fault.otherStep = machine.log.stepOf(other->stamp(there));
      if (cause != Divergence::Cause::OtherArguments)
        fault.branch = machine.flow.findParting(arrived.trail, other->trail);
      return fault;
    });
    return true;
  }
  return false;
}

bool Scheduler::passMeeting(Thread &arrived, Copies &copies) {
  const Operation &meeting = machine.operationAt(arrived);
  Value result;
  if (meeting.opcode == ir::Opcode::Barrier)
    machine.races.passBarrier(arrived.registers[meeting.operands[0]].bits);
  else if (meeting.opcode == ir::Opcode::Wait)
    copies.wait(arrived);
  else if (const std::optional<uint64_t> event = copies.start(arrived, lastStep))
    result = {*event};
  else
    return false;

  for (Thread &thread : threads)
    if (thread.state == State::Waiting)
      executor.resume(thread, result);
  return true;
}

} // namespace gpuproof::replay
