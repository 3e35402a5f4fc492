// Which of the prover's checks a query takes.
#pragma once

#include "prover/checks/Checks.h"
#include "verify/Task.h"

namespace gpuproof::verify {

/// The enabled checks for which the kernel has anything to check.
std::vector<ir::Check> checksThatApply(const ir::Kernel &kernel, std::vector<ir::Check> checks);

/// Puts each proof obligation of the trace to the context's sink, and notes what they assume.
void runChecks(prover::CheckContext &context, const query::Checks &checks, UsedAssumptions &used);

} // namespace gpuproof::verify
