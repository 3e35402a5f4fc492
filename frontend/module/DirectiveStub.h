// Lets Clang read the directives of a kernel that has no source.
#pragma once

#include "frontend/lower/DeviceCode.h"

namespace gpuproof::frontend {

/// If `options` has directives for the kernel, compiles an empty kernel with its parameters and
/// those directives, as `kernel.directiveStub`.
void addDirectiveStub(const DeviceCode &code, KernelSource &kernel, const Options &options,
                      std::vector<Diagnostic> &errors);

} // namespace gpuproof::frontend
