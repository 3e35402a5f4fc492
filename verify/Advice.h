// What a user can do about a race, or about a fault that depends on data.
#pragma once

#include "verify/Narrator.h"

namespace gpuproof::verify {

/// For a fault at an index or condition that comes from an atomic or from an input buffer.
std::optional<Sentence> dataHelp(const analysis::Facts &facts,
                                 llvm::ArrayRef<ir::ValueId> instructions);

Sentence raceHelp(const Narrator &narrator, const replay::Race &race);

} // namespace gpuproof::verify
