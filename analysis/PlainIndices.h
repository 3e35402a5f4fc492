// What the `nowrap` directive assumes.
#pragma once

#include "ir/Kernel.h"

namespace gpuproof::analysis {

/// Treats the arithmetic on the way to a branch, or to an address in an object that `nowrap` names,
/// as signed arithmetic is treated by default. A difference below 0 is thus no overflow, and still
/// wraps where it is read as unsigned.
void applyStatedNoWrap(ir::Kernel &kernel);

} // namespace gpuproof::analysis
