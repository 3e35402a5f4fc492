// Collects the outcome of a run.
#pragma once

#include "interpreter/state/ControlFlow.h"
#include "interpreter/state/Launch.h"

#include "llvm/ADT/DenseSet.h"

namespace gpuproof::interpreter {

/// A `Step`, small enough to keep for every access. Blocks and threads are numbered by `Launch`.
struct EventId {
  ir::ValueId instruction;
  Iteration iteration;
  uint32_t block;
  uint16_t thread;
  bool writes = false;
};

/// What makes two faults of one kind the same: their instructions, in either order, and a variant.
struct FaultKey {
  ir::ValueId one;
  ir::ValueId other = one;
  uint32_t variant = 0;
};

class FaultLog {
public:
  FaultLog(const Program &program, const Launch &launch, const ControlFlow &flow,
           const Options &options)
      : program(program), launch(launch), flow(flow), options(options) {}

  /// Calls `describe` only if the fault is new.
  template <typename Describe> void report(FaultKey key, Describe describe) {
    const auto [low, high] = std::minmax(key.one, key.other);
    const size_t kind = Fault(std::invoke_result_t<Describe>{}).index();
    if (!voided && reported.insert({kind, low, high, key.variant}).second)
      add(describe());
  }
  Step stepOf(const EventId &eventId) const {
    return stepOf(eventId, program.blockOf[eventId.instruction]);
  }
  /// With the iterations of the loops around `block`.
  Step stepOf(const EventId &eventId, ir::BlockId block) const;

  /// Part of the run cannot go on.
  void obstruct(Obstacle obstacle);
  /// None of it can.
  void endRun(Obstacle obstacle);
  /// Nor is it known to be within the assumptions, so its faults do not count.
  void voidRun(Obstacle obstacle);

  bool hasEnded() const { return ended; }
  bool hasWantedFault() const { return wanted; }
  Outcome takeOutcome();

private:
  void add(Fault fault);

  const Program &program;
  const Launch &launch;
  const ControlFlow &flow;
  const Options &options;
  llvm::DenseSet<std::tuple<size_t, ir::ValueId, ir::ValueId, uint32_t>> reported;
  Outcome outcome;
  bool wanted = false;
  bool ended = false;
  bool voided = false;
};

} // namespace gpuproof::interpreter
