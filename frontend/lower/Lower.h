// Turns one kernel of a compilation into kernel IR.
#pragma once

#include "frontend/lower/Compilation.h"

namespace gpuproof::frontend {

/// The module must have been prepared. Adds to `errors` if a directive does not fit the kernel.
ir::Kernel lowerKernel(const Compilation &compilation, const KernelSource &source,
                       std::vector<Diagnostic> &errors);

} // namespace gpuproof::frontend
