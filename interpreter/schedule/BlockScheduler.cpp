#include "interpreter/schedule/BlockScheduler.h"

#include "interpreter/sync/WarpBarriers.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::interpreter {
namespace {

using State = Thread::State;

constexpr uint64_t LongestTurn = 1 << 14;
/// What each thread still gets after a wanted fault, in which to break an assumption.
constexpr uint64_t LastTurn = 1 << 11;

bool isPolling(SchedulingUnit unit) {
  return llvm::any_of(unit, [](const Thread &thread) {
    return thread.state == State::Running && thread.isPolling();
  });
}

} // namespace

void BlockScheduler::orderThreads(Block &block) const {
  std::vector<Thread> &threads = block.threads;
  block.order.clear();
  block.units.clear();
  std::vector<bool> hasThread(threads.size());
  std::vector<bool> hasUnit(threads.size());
  const auto add = [&](size_t number) {
    const size_t first = number - number % unitSize;
    if (!hasThread[number])
      block.order.push_back(&threads[number]);
    if (!hasUnit[first])
      block.units.push_back(
          SchedulingUnit(threads).subspan(first, std::min(unitSize, threads.size() - first)));
    hasThread[number] = hasUnit[first] = true;
  };
  for (const ThreadName &name : scenario.focus)
    if (name.block == block.id)
      add(machine.launch.numberOfThread(name.thread));
  block.unitsInFocus = block.units.size();
  for (size_t number = 0; number < threads.size(); ++number)
    add(number);
}

/// In lock step, no thread gets ahead of one that has stopped, or of one that is parked on its way.
std::optional<Point> BlockScheduler::findNext(SchedulingUnit unit) {
  const Thread *earliest = nullptr;
  const Thread *parked = nullptr;
  for (const Thread &thread : unit) {
    if (thread.state == State::Stopped)
      return std::nullopt;
    if (thread.state != State::Running && thread.state != State::Parked)
      continue;
    const Thread *&best = thread.state == State::Running ? earliest : parked;
    if (best == nullptr || machine.flow.precedes(thread.point, best->point))
      best = &thread;
  }
  if (earliest == nullptr ||
      (parked != nullptr && machine.flow.precedes(parked->point, earliest->point) &&
       !machine.flow.areAlternatives(parked->point, earliest->point)))
    return std::nullopt;
  return earliest->point;
}

bool BlockScheduler::canRun(SchedulingUnit unit) {
  return unit.size() == 1 ? unit.front().state == State::Running : findNext(unit).has_value();
}

void BlockScheduler::runInLockStep(SchedulingUnit warp, uint64_t steps) {
  const uint64_t limit = machine.stepsTaken() + steps;
  while (machine.stepsTaken() < limit && !machine.log.hasEnded() && !isPolling(warp)) {
    const std::optional<Point> next = findNext(warp);
    if (!next)
      return;
    for (Thread &thread : warp)
      if (thread.state == State::Running && thread.point == next)
        executor.step(thread);
    // Lanes that meet must go on before the others overtake them.
    if (warp.size() > 1 && machine.program.meetsPartly)
      releaseGroups(machine, warp);
  }
}

void BlockScheduler::interleave(std::span<const SchedulingUnit> candidates, Budget budget) {
  const bool hadWantedFault = machine.log.hasWantedFault();
  std::vector<SchedulingUnit> running(candidates.begin(), candidates.end());
  while (true) {
    llvm::erase_if(running, [&](SchedulingUnit unit) { return !canRun(unit) || isPolling(unit); });
    if (running.empty() || budget.isSpent(machine))
      return;
    const uint64_t turn = std::clamp<uint64_t>(
        (budget.steps - machine.stepsTaken()) / running.size(), 1, LongestTurn);
    for (const SchedulingUnit unit : running) {
      if (machine.log.hasEnded() || machine.log.hasWantedFault() != hadWantedFault ||
          machine.footprint.bytes > budget.bytes)
        return;
      if (unit.size() > 1 || scenario.interleaves)
        runInLockStep(unit, scenario.interleaves ? 1 : turn);
      else
        executor.run(unit.front(), turn);
    }
  }
}

bool BlockScheduler::run(Block &block, Budget budget) {
  // The threads in focus may be spinning on the others, so they cannot have all the steps.
  interleave(std::span(block.units).first(block.unitsInFocus), budget.sparing(machine, 4));
  if (!machine.log.hasWantedFault())
    interleave(block.units, budget);
  if (machine.log.hasWantedFault())
    interleave(block.units,
               {machine.stepsTaken() + LastTurn * block.threads.size(), Footprint::Limit});

  bool isBusy = false;
  for (const SchedulingUnit unit : block.units) {
    isBusy |= canRun(unit);
    for (Thread &thread : unit)
      if (thread.isPolling())
        thread.polls = 0;
  }
  return isBusy;
}

} // namespace gpuproof::interpreter
