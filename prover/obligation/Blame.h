// Reads off a counterexample which of the prover's approximations it rests on.
#pragma once

#include "prover/obligation/ProofObligation.h"

namespace gpuproof::prover {

/// Empty if it rests on none. The counterexample must have a model.
std::optional<Approximated> findApproximation(const Trace &trace, const ProofObligation &obligation,
                                              const Counterexample &counterexample);

} // namespace gpuproof::prover
