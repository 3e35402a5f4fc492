// Checks that a kernel keeps the rules of the IR.
#pragma once

#include "ir/Kernel.h"

namespace gpuproof::ir {

/// Describes the first broken rule, in the printer's notation. The other layers may assume that
/// there is none.
std::optional<std::string> verify(const Kernel &kernel);

} // namespace gpuproof::ir
