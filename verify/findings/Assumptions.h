// Lists what a verdict takes for granted.
#pragma once

#include "verify/Task.h"

namespace gpuproof::verify {

/// `kernel` is the query's, specialized.
std::vector<result::Assumption> listAssumptions(const ir::Kernel &kernel, const query::Query &query,
                                                const UsedAssumptions &usedAssumptions);

} // namespace gpuproof::verify
