// The changes that might cure a race.
#pragma once

#include "fix/Patch.h"
#include "fix/Race.h"
#include "frontend/Frontend.h"

namespace gpuproof::fix {

/// The innermost one, or null.
const frontend::FunctionStructure *functionAt(const frontend::Translation &translation,
                                              const Position &position);

/// The same, unless it may have callers in other files than that at `path`, which are not verified.
const frontend::FunctionStructure *editableFunctionAt(const frontend::Translation &translation,
                                                      const Position &position,
                                                      const std::string &path);

/// A few patches of one site each, the likeliest first. `kernel` is one of the `translation` of the
/// file at `path`, and the sites point into that.
std::vector<Patch> candidatesFor(const Race &race, const ir::Kernel &kernel,
                                 const frontend::Translation &translation, const std::string &path);

} // namespace gpuproof::fix
