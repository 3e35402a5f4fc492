// Finds the distinct ways in which the host launches each kernel.
#pragma once

#include "frontend/Frontend.h"

namespace gpuproof::frontend::host {

struct HostCode;

/// The kernels of `translation` are those that `host` was read for, in the same order.
void applyLaunches(HostCode &host, const Options &options, Translation &translation);

} // namespace gpuproof::frontend::host
