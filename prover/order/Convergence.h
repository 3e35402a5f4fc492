// The threads that a barrier or collective names must meet it in the same iterations, with the same
// arguments (Lemma 5).
#pragma once

#include "prover/obligation/ProofObligation.h"

namespace gpuproof::prover {

void checkConvergence(const ProofContext &context);

} // namespace gpuproof::prover
