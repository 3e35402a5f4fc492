// The checks. Each refutes all the faults of one kind that it can, and reports the rest.
//
// They prove that no run has a *first* fault, so each may assume that nothing went wrong before.
#pragma once

#include "prover/obligation/ProofObligation.h"

#include <memory>

namespace gpuproof::prover {

class Phases;

/// What the checks of one attempt share.
class CheckContext : public ProofContext {
public:
  CheckContext(const analysis::Facts &facts, ObligationBuilder &builder,
               const CheckOptions &options, ObligationSink &sink);
  ~CheckContext();

  /// The first call hands the sink the obligations under which the relation holds. They are of the
  /// kinds `Divergence` and `Async`, and a sink that wants races or divergence must want both.
  Phases &happensBefore();

private:
  std::unique_ptr<Phases> order;
};

/// Bounds, assertions, and that nothing unmodelled is reached: all that concerns one thread alone.
void checkSingleThread(CheckContext &context);
/// That threads meet at barriers and collectives, and that named barriers and mbarriers pair.
void checkDivergence(CheckContext &context);
/// That each asynchronous copy is well formed, and complete before its block exits.
void checkAsyncCopies(CheckContext &context);
void checkRaces(CheckContext &context);
void checkCoverage(CheckContext &context);

/// The shuffles whose values the trace takes from a thread that may be absent. The trace is sound
/// only if there are none.
std::vector<ir::ValueId> findDoubtfulShuffles(ObligationBuilder &builder);

/// Whether two threads may be at unaligned barriers of which no one thread passes both. Only
/// counting them can then prove that they pair.
bool mayMeetAtDifferentBarriers(const analysis::Facts &facts, ObligationBuilder &builder);

class LastBlock;
void checkCoherence(const ProofContext &context, Phases &phases, const LastBlock &lastBlock);
void checkConvergence(const ProofContext &context);
void checkPhases(const ProofContext &context, const Phases &phases);
void checkPeers(const ProofContext &context);
void checkEvents(const ProofContext &context);

} // namespace gpuproof::prover
