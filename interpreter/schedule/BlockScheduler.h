// Decides which thread of a block runs.
#pragma once

#include "interpreter/schedule/Executor.h"

namespace gpuproof::interpreter {

/// The steps and the memory, in all, at which something has to make way.
struct Budget {
  uint64_t steps;
  size_t bytes;

  bool isSpent(const Machine &machine) const {
    return machine.stepsTaken() >= steps || machine.footprint.bytes > bytes;
  }
  /// Without this fraction of what is left.
  Budget sparing(const Machine &machine, unsigned oneIn) const {
    return {steps - (steps - std::min(steps, machine.stepsTaken())) / oneIn,
            bytes - (bytes - std::min(bytes, machine.footprint.bytes)) / oneIn};
  }
};

class BlockScheduler {
public:
  BlockScheduler(Machine &machine, const Scenario &scenario)
      : machine(machine), scenario(scenario), executor(machine),
        unitSize(machine.options.warpSize.value_or(1)) {}

  /// Puts the threads in focus first.
  void orderThreads(Block &block) const;
  /// Runs the threads until each waits, ends or polls. Returns whether any could go on.
  bool run(Block &block, Budget budget);

private:
  /// The point of the threads that go next, if any can.
  std::optional<Point> findNext(SchedulingUnit unit);
  bool canRun(SchedulingUnit unit);
  void interleave(std::span<const SchedulingUnit> candidates, Budget budget);
  void runInLockStep(SchedulingUnit warp, uint64_t steps);

  Machine &machine;
  const Scenario &scenario;
  Executor executor;
  size_t unitSize;
};

} // namespace gpuproof::interpreter
