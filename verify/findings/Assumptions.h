// What a verdict leans on, as sentences.
#pragma once

#include "verify/refinement/RefinementLoop.h"

namespace gpuproof::verify {

std::vector<Sentence> listAssumptions(const ir::Kernel &kernel, const Options &options,
                                      const UsedAssumptions &usedAssumptions);

} // namespace gpuproof::verify
