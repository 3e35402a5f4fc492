// Functions that the interpreter computes and the prover treats as opaque.
#pragma once

#include <cstdint>

namespace gpuproof::ir {

/// A float is an IEEE half, single or double, according to its width.
enum class MathFunction : uint8_t {
  // Exact on every device.
  Add,
  Sub,
  Mul,
  Negate,
  Abs,
  CopySign,
  Min,
  Max,
  Floor,
  Ceil,
  Trunc,
  Round, ///< Halves go away from zero.
  Rint,  ///< Halves go to the even neighbour.
  Equal, ///< One bit wide and false on a NaN, as are the next two.
  Less,
  LessEqual,
  Unordered,
  Resize, ///< From one float width to another.
  FromSigned,
  FromUnsigned,
  ToSigned, ///< Truncates; undefined when out of range.
  ToUnsigned,
  // On integers.
  PopCount,
  LeadingZeros, ///< The width for 0, as is the next.
  TrailingZeros,
  BitReverse,
  SignedMulHigh,
  UnsignedMulHigh,
  // Rounded differently from one device to the next.
  Div,
  Rem,
  MulAdd,
  Sqrt,
  Cbrt,
  Exp,
  Exp2,
  Log,
  Log2,
  Log10,
  Pow,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
  Atan2,
  Sinh,
  Cosh,
  Tanh,
  Erf,
};

constexpr bool countsBits(MathFunction function) {
  using enum MathFunction;
  return function == PopCount || function == LeadingZeros || function == TrailingZeros;
}

constexpr bool isOnIntegers(MathFunction function) {
  return function >= MathFunction::PopCount && function <= MathFunction::UnsignedMulHigh;
}

/// Whether every device gives the same result, so that it may be computed ahead of the run.
constexpr bool isExact(MathFunction function) { return function < MathFunction::Div; }

} // namespace gpuproof::ir
