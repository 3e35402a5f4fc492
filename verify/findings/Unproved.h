// The findings for proof obligations that are neither proved nor shown to fail.
#pragma once

#include "interpreter/Interpreter.h"
#include "prover/checks/Checks.h"
#include "result/Finding.h"

namespace gpuproof::verify {

/// A warning that says why. The `obstacle` is what ended the run that was tried, if anything did.
result::Finding unprovedFinding(const ir::Kernel &kernel, const prover::Trace &trace,
                                const prover::ProofObligation &obligation,
                                const prover::Counterexample &counterexample,
                                const std::optional<interpreter::Obstacle> &obstacle);

result::Finding toleratedFinding(const ir::Kernel &kernel,
                                 const prover::ProofObligation &obligation);

} // namespace gpuproof::verify
