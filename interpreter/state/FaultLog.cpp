#include "interpreter/state/FaultLog.h"

namespace gpuproof::interpreter {

Step FaultLog::stepOf(const EventId &eventId, ir::BlockId block) const {
  const auto iterations = flow.expand(block, eventId.iteration);
  return {eventId.instruction,
          {launch.blockAt(eventId.block), launch.threadAt(eventId.thread)},
          {iterations.begin(), iterations.end()},
          eventId.writes};
}

void FaultLog::add(Fault fault) {
  if (options.isWanted && options.isWanted(fault))
    wanted = true;
  outcome.faults.push_back(std::move(fault));
}

/// A read that races with its write may also come before it, which is the same fault.
Outcome FaultLog::takeOutcome() {
  llvm::DenseSet<ir::ObjectId> racy;
  for (const Fault &fault : outcome.faults)
    if (const auto *race = std::get_if<Race>(&fault))
      racy.insert(race->place.object);
  std::erase_if(outcome.faults, [&](const Fault &fault) {
    const auto *use = std::get_if<UndefinedUse>(&fault);
    return use != nullptr && use->place && racy.contains(use->place->object);
  });
  return std::move(outcome);
}

void FaultLog::obstruct(Obstacle obstacle) {
  // Once a wanted fault is there, the run is cut short on purpose.
  if (!outcome.obstacle && (!wanted || obstacle.cause != Obstacle::Cause::OutOfSteps))
    outcome.obstacle = obstacle;
}

void FaultLog::endRun(Obstacle obstacle) {
  obstruct(obstacle);
  ended = true;
}

void FaultLog::voidRun(Obstacle obstacle) {
  if (!voided)
    outcome = {{}, obstacle};
  ended = voided = true;
}

} // namespace gpuproof::interpreter
