// What an instruction does with its operands, and so to memory.
#pragma once

#include "ir/Kernel.h"

namespace gpuproof::ir {

using Operands = llvm::SmallVector<ValueId, 4>;

/// That of Opcodes.def, less what the instruction's detail rules out.
Role roleOf(const Instruction &instruction, size_t operand);

Operands operandsWith(const Instruction &instruction, std::initializer_list<Role> roles);

inline Operands pointersRead(const Instruction &instruction) {
  return operandsWith(instruction, {Role::Read, Role::Updated});
}

inline Operands pointersWritten(const Instruction &instruction) {
  return operandsWith(instruction, {Role::Written, Role::Updated});
}

/// The operands that decide what an effect touches or checks.
inline Operands controlOperands(const Instruction &instruction) {
  using enum Role;
  return operandsWith(instruction, {Control, Event, Label, Read, Written, Updated});
}

/// The values from which these are forwarded, by way of offsets, selects and phis.
Operands rootsOf(const Kernel &kernel, llvm::ArrayRef<ValueId> pointers);

} // namespace gpuproof::ir
