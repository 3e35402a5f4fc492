// Which findings the `allow` directives accept.
#pragma once

#include "verify/Verify.h"
#include "verify/findings/FaultSite.h"

namespace gpuproof::verify {

/// The directive, if any, that accepts findings of this kind at one of these locations or at a call
/// that leads to one.
const ir::Suppression *findSuppression(const ir::Kernel &kernel, ir::Check check,
                                       llvm::ArrayRef<ir::LocationId> locations);

/// The directive, if any, that lets threads miss `barrier` by exiting. It may be on the barrier or
/// on a branch or return before it.
const ir::Suppression *findAllowedExit(const analysis::Facts &facts, ir::ValueId barrier);

/// The directive, if any, that accepts a fault at `site`. Of divergences only a thread's exit can
/// be accepted.
const ir::Suppression *findSuppression(const analysis::Facts &facts, const FaultSite &site,
                                       bool isExit);
const ir::Suppression *findSuppression(const analysis::Facts &facts,
                                       const interpreter::Fault &fault);

std::vector<ir::ValueId> barriersWithAllowedExits(const analysis::Facts &facts);

/// Whether the query asks for faults of this sort.
bool isReported(const interpreter::Fault &fault, const query::Checks &checks);

/// The objects on which a race may be accepted.
analysis::ObjectSet objectsWithAllowedRaces(const analysis::Facts &facts);

} // namespace gpuproof::verify
