// Finds names and types for the parameters of a kernel in a module.
#pragma once

#include "frontend/lower/DeviceCode.h"

namespace gpuproof::frontend {

/// Sets `kernel.parameters` from debug information, or else from OpenCL's metadata, or else from
/// the way in which they are used. The names are identifiers, and differ.
void describeParameters(KernelSource &kernel);

} // namespace gpuproof::frontend
