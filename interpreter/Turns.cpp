// Decides which thread of a block runs.
#include "interpreter/Turns.h"

#include "interpreter/Teams.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::interpreter {
namespace {

using State = Thread::State;

constexpr uint64_t LongestTurn = 1 << 14;
/// What each thread still gets after a wanted fault, in which to break an assumption.
constexpr uint64_t LastTurn = 1 << 11;

bool isPolling(Crew crew) {
  return llvm::any_of(crew, [](const Thread &thread) {
    return thread.state == State::Running && thread.isPolling();
  });
}

} // namespace

void Turns::orderThreads(Block &block) const {
  std::vector<Thread> &threads = block.threads;
  block.order.clear();
  block.crews.clear();
  std::vector<bool> hasThread(threads.size());
  std::vector<bool> hasCrew(threads.size());
  const auto add = [&](size_t number) {
    const size_t first = number - number % crewSize;
    if (!hasThread[number])
      block.order.push_back(&threads[number]);
    if (!hasCrew[first])
      block.crews.push_back(
          Crew(threads).subspan(first, std::min(crewSize, threads.size() - first)));
    hasThread[number] = hasCrew[first] = true;
  };
  for (const ThreadName &name : scenario.focus)
    if (name.block == block.id)
      add(machine.launch.numberOfThread(name.thread));
  block.crewsInFocus = block.crews.size();
  for (size_t number = 0; number < threads.size(); ++number)
    add(number);
}

/// In lock step, no thread gets ahead of one that has stopped, or of one that is parked on its way.
std::optional<Point> Turns::findNext(Crew crew) {
  const Thread *earliest = nullptr;
  const Thread *parked = nullptr;
  for (const Thread &thread : crew) {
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

bool Turns::canRun(Crew crew) {
  return crew.size() == 1 ? crew.front().state == State::Running : findNext(crew).has_value();
}

void Turns::runInLockStep(Crew warp, uint64_t steps) {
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
      settleTeams(machine, warp);
  }
}

void Turns::takeTurns(std::span<const Crew> candidates, Budget budget) {
  const bool hadWantedFault = machine.log.hasWantedFault();
  std::vector<Crew> running(candidates.begin(), candidates.end());
  while (true) {
    llvm::erase_if(running, [&](Crew crew) { return !canRun(crew) || isPolling(crew); });
    if (running.empty() || budget.isSpent(machine))
      return;
    const uint64_t turn = std::clamp<uint64_t>(
        (budget.steps - machine.stepsTaken()) / running.size(), 1, LongestTurn);
    for (const Crew crew : running) {
      if (machine.log.hasEnded() || machine.log.hasWantedFault() != hadWantedFault ||
          machine.footprint.bytes > budget.bytes)
        return;
      if (crew.size() > 1 || scenario.interleaves)
        runInLockStep(crew, scenario.interleaves ? 1 : turn);
      else
        executor.run(crew.front(), turn);
    }
  }
}

bool Turns::run(Block &block, Budget budget) {
  // The threads in focus may be spinning on the others, so they cannot have all the steps.
  takeTurns(std::span(block.crews).first(block.crewsInFocus), budget.sparing(machine, 4));
  if (!machine.log.hasWantedFault())
    takeTurns(block.crews, budget);
  if (machine.log.hasWantedFault())
    takeTurns(block.crews,
              {machine.stepsTaken() + LastTurn * block.threads.size(), Footprint::Limit});

  bool isBusy = false;
  for (const Crew crew : block.crews) {
    isBusy |= canRun(crew);
    for (Thread &thread : crew)
      if (thread.isPolling())
        thread.polls = 0;
  }
  return isBusy;
}

} // namespace gpuproof::interpreter
