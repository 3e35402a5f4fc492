// How atomics and reductions combine two values.
#pragma once

#include "ir/Instruction.h"

namespace gpuproof::interpreter {

/// What an atomic that writes leaves in memory, with any bits above the width.
uint64_t combine(ir::AtomicOperation operation, uint64_t old, uint64_t operand, unsigned width);

} // namespace gpuproof::interpreter
