#include "interpreter/state/FaultLog.h"

namespace gpuproof::interpreter {

Step FaultLog::stepOf(const EventId &eventId) const {
  const auto iterations = flow.expand(program.blockOf[eventId.instruction], eventId.iteration);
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
