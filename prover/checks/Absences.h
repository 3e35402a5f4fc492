// How a thread that a call names may miss it.
#pragma once

#include "prover/checks/Inquiry.h"

namespace gpuproof::prover {

/// One way for the second thread to miss an event that the first comes to.
struct Absence {
  Term formula;
  /// How far the second thread has come.
  Viewpoint viewpoint;
  /// The events that it may still meet start here.
  size_t future;
};

/// It left one of the loops early, or it is in the same iterations and the guard fails.
llvm::SmallVector<Absence, 2> absencesFrom(const Event &event, const Party &party,
                                           const Inquiry &inquiry, Pairing pairing,
                                           Substitution &second);

using EventSet = llvm::DenseSet<const Event *>;

/// The barriers that excuse a lane which exits, and which a lane may indeed miss.
EventSet findMissedBarriers(Inquiry &inquiry);

/// That the thread which `other` gives comes to the barrier too, in the same iterations.
Term otherComesTo(const Event &barrier, Substitution &other);

} // namespace gpuproof::prover
