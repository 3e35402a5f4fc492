// How bits that nothing wrote spread through instructions, and where it is a fault to have them.
#pragma once

#include "ir/Effects.h"

namespace gpuproof::ir {

/// Whether the object holds nothing until the kernel writes it.
inline bool startsUndefined(const Object &object) {
  return (object.space == Space::Shared || object.space == Space::Private) &&
         object.initializer.empty();
}

struct PartlyDefined {
  uint64_t undefinedBits;
  /// The value, where it is known.
  std::optional<uint64_t> bits = {};
};

/// The bits of the result of a computation that depend on undefined bits of its operands. To know
/// less of the operands never gives fewer.
uint64_t undefinedBitsOf(const Kernel &kernel, const Instruction &instruction,
                         llvm::ArrayRef<PartlyDefined> operands);

/// The operands that decide where an effect takes place or whom it concerns, and so must be
/// defined. Directives are no code and have none.
Operands steeringOperands(const Instruction &instruction);

} // namespace gpuproof::ir
