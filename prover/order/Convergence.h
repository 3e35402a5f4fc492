// The threads that a barrier or collective names must meet it in the same iterations, with the same
// arguments (Lemma 5).
#pragma once

#include "prover/obligation/ProofObligation.h"

namespace gpuproof::prover {

void checkConvergence(const ProofContext &context);

/// One way for the second thread to miss an event that the first comes to.
struct NonArrival {
  Term formula;
  /// How far the second thread has come.
  ProgramPoint point;
  /// The events that it may still meet start here.
  size_t future;
};

/// It left one of the loops early, or it is in the same iterations and the guard fails.
llvm::SmallVector<NonArrival, 2> nonArrivalsAt(const Event &event, const Participants &participants,
                                               const ObligationBuilder &builder, Pairing pairing,
                                               Substitution &second);

/// Whether the thread of rank `source` surely takes part in the shuffle.
bool isSourcePresent(ObligationBuilder &builder, const Event &event, Term source);

using EventSet = llvm::DenseSet<const Event *>;

/// The barriers that neither wait for nor order a thread which has exited, and which a thread may
/// indeed miss.
EventSet findMissedBarriers(const analysis::Facts &facts, ObligationBuilder &builder,
                            const CheckOptions &options);

/// That the thread which `other` gives comes to the barrier too, in the same iterations.
Term otherComesTo(const Event &barrier, Substitution &other);

} // namespace gpuproof::prover
