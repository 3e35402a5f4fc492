// Checks that a kernel keeps the rules of the IR.
#pragma once

#include "ir/Kernel.h"

namespace gpuproof::ir {

/// Describes the first broken rule, in the printer's notation. The other layers may assume that
/// there is none.
std::optional<std::string> verify(const Kernel &kernel);

/// The width that an operand must have, if the result and the operands before it settle that.
std::optional<unsigned> impliedWidth(const Kernel &kernel, const Instruction &user, size_t operand);

} // namespace gpuproof::ir
