// Local rewrites that hold for every value of the operands.
#pragma once

#include "ir/Builder.h"

namespace gpuproof::ir {

/// A simpler value that equals the instruction's, which may have been emitted for the purpose.
/// The instruction must be a copy, not a reference into the kernel.
std::optional<ValueId> fold(Builder &builder, const Instruction &instruction);

/// A constant number of bytes from the start of an object.
struct FixedAddress {
  ObjectId object;
  int64_t offset;

  /// Whether `bytes` bytes from here lie inside `size` bytes.
  bool fits(uint64_t bytes, uint64_t size) const {
    return offset >= 0 && static_cast<uint64_t>(offset) + bytes <= size;
  }
};

std::optional<FixedAddress> fixedAddressOf(const Builder &builder, ValueId pointer);

} // namespace gpuproof::ir
