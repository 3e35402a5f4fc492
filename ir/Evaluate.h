// The meaning of the instructions that are functions of their operands.
#pragma once

#include "ir/Instruction.h"

#include <optional>
#include <span>

namespace gpuproof::ir {

/// A value whose bits above `width` are 0.
struct Scalar {
  uint64_t bits;
  unsigned width;
};

/// The result of an arithmetic, comparison, conversion, `Select` or `Math` instruction. Empty for
/// any other, and where the result is unspecified, as for a division by zero.
std::optional<uint64_t> evaluate(const Instruction &instruction, std::span<const Scalar> operands);

/// Whether these operands break the instruction's `NoWrap` promise, if it has one.
bool overflows(const Instruction &instruction, std::span<const Scalar> operands);
bool overflows(ExactOperation operation, int64_t a, int64_t b);

/// Converts between a float of 16, 32 or 64 bits and a double.
double decodeFloat(Scalar value);
uint64_t encodeFloat(double value, unsigned width);

} // namespace gpuproof::ir
