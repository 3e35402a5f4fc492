// What a verdict leans on, as sentences.
#pragma once

#include "verify/Task.h"

namespace gpuproof::verify {

/// `kernel` is the query's, specialized.
std::vector<Sentence> listAssumptions(const ir::Kernel &kernel, const query::Query &query,
                                      const UsedAssumptions &usedAssumptions);

} // namespace gpuproof::verify
