// The checks. Each refutes all the faults of one kind that it can, and hands the rest to the sink.
//
// They prove that no run has a *first* fault, so each may assume that nothing went wrong before.
// docs/internals/soundness.md gives the argument, and the lemmas that the code cites.
#pragma once

#include "prover/order/HappensBefore.h"

namespace gpuproof::prover {

/// What the checks of one attempt share.
class CheckContext : public ProofContext {
public:
  CheckContext(const analysis::Facts &facts, ObligationBuilder &builder,
               const CheckOptions &options, ObligationSink &sink)
      : ProofContext{facts, builder, options, sink} {}

  /// The first call hands the sink the obligations under which the relation holds. They are of the
  /// kinds `Divergence` and `Async`, and a sink that wants races or divergence must want both.
  HappensBefore &happensBefore() {
    if (!order)
      order.emplace(facts, builder, options).checkConditions(*this);
    return *order;
  }

private:
  std::optional<HappensBefore> order;
};

/// Bounds, assertions, and that nothing unmodelled is reached: all that concerns one thread alone.
void checkSingleThread(CheckContext &context);
/// That threads meet at barriers and collectives, and that named barriers and mbarriers pair. These
/// are the conditions of happens-before.
inline void checkDivergence(CheckContext &context) { context.happensBefore(); }
/// That each asynchronous copy is well formed, and complete before its block exits.
void checkAsyncCopies(CheckContext &context);
void checkRaces(CheckContext &context);
void checkCoverage(CheckContext &context);
void checkUninitialised(CheckContext &context);

// Parts of `checkRaces`.
/// That a peer's shared memory is used only while its block is running.
void checkPeers(CheckContext &context);
/// That no read which bypasses coherence comes after a write. Leans on there being no other race.
void checkCoherence(CheckContext &context);

} // namespace gpuproof::prover
