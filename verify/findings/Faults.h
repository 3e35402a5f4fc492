// Puts faults and doubts in the user's terms.
#pragma once

#include "query/Query.h"
#include "result/Result.h"
#include "verify/findings/FaultSite.h"
#include "verify/witness/WitnessSearch.h"

namespace gpuproof::verify {

using namespace result;

Remark remarkAt(const ir::Kernel &kernel, ir::LocationId id, std::string message);

/// An error with its witness.
Finding describeFault(const analysis::Facts &facts, const query::Query &query,
                      const Evidence &evidence);

/// Whether the two are races of the same accesses, or races that one barrier would cure.
bool shareCause(const analysis::Facts &facts, const interpreter::Fault &a,
                const interpreter::Fault &b);

/// A warning that says why the subject is neither refuted nor shown.
Finding describeDoubt(const ir::Kernel &kernel, const prover::Trace &trace,
                      const prover::ProofObligation &subject, const prover::Counterexample &doubt,
                      const std::optional<interpreter::Obstacle> &obstacle);

Finding describeSameValue(const ir::Kernel &kernel, const prover::ProofObligation &subject);

} // namespace gpuproof::verify
