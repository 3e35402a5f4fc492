// What a verdict leans on, as sentences.
#pragma once

#include "verify/Investigation.h"

namespace gpuproof::verify {

std::vector<Sentence> listAssumptions(const ir::Kernel &kernel, const Options &options,
                                      const Leanings &leanings);

} // namespace gpuproof::verify
