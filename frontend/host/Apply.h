// Finds the distinct ways in which the host launches each kernel.
#pragma once

#include "frontend/Frontend.h"
#include "frontend/lower/Compilation.h"

namespace gpuproof::frontend::host {

/// The kernels of `translation` are those that the host code was read for, in the same order.
void applyLaunches(const Compilation &compilation, const Options &options,
                   Translation &translation);

} // namespace gpuproof::frontend::host
