// Turns one kernel of a module into kernel IR.
#pragma once

#include "frontend/lower/DeviceCode.h"

namespace gpuproof::frontend {

/// The module must have been prepared. Adds to `errors` if a directive does not fit the kernel.
ir::Kernel lowerKernel(const DeviceCode &code, const KernelSource &source,
                       std::vector<Diagnostic> &errors);

/// A kernel with no body, whose objects are the arguments in their order, each followed by the
/// buffers that it points to.
ir::Kernel lowerSignature(const DeviceCode &code, const KernelSource &source);

} // namespace gpuproof::frontend
