// Computes with floats that hold a small integer over a power of two, and so are not rounded, as in
// `threadIdx.x < blockDim.x / 32.f`.
#include "ir/Evaluate.h"
#include "prover/encode/Encoder.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace gpuproof::prover {
namespace {

constexpr Interval ExactInFloat = {-twoTo(24), twoTo(24)};
constexpr Integer LargestDenominator = 1024;

} // namespace

std::optional<Encoder::Fraction> Encoder::exactFloat(ir::ValueId id, ir::ValueId user) {
  using enum ir::MathFunction;
  const ir::Instruction &instruction = kernel[id];
  if (instruction.width < 32)
    return std::nullopt;
  if (instruction.opcode == ir::Opcode::Constant) {
    const double real = ir::decodeFloat({instruction.as<ir::Bits>().value, instruction.width});
    for (Integer denominator = 1; denominator <= LargestDenominator; denominator *= 2)
      if (const double whole = real * static_cast<double>(denominator);
          whole == std::trunc(whole) && std::abs(whole) <= static_cast<double>(ExactInFloat.high))
        return Fraction{pool.constant(static_cast<Integer>(whole)), denominator};
    return std::nullopt;
  }
  if (!instruction.has<ir::MathFunction>())
    return std::nullopt;
  // After a loop, only the values that leave it are up to date.
  const auto loopOf = [&](ir::ValueId value) {
    return kernel.blocks[facts.flow.blockOf(value)].loop;
  };
  if (loopOf(id) && loopOf(id) != loopOf(user))
    return std::nullopt;

  const auto function = instruction.as<ir::MathFunction>();
  const ir::ValueId first = instruction.operands[0];
  if (function == FromSigned || function == FromUnsigned) {
    const Value whole = operations.read(values[first], kernel[first].width, function == FromSigned);
    return ExactInFloat.contains(whole.range) ? std::optional(Fraction{whole.term}) : std::nullopt;
  }
  // Conversion is monotone, so a large integer loses against a small one however it is rounded.
  if (const ir::Instruction &large = kernel[first];
      function == Min && loopOf(first) == loopOf(id) &&
      (large.detail == ir::Detail(FromSigned) || large.detail == ir::Detail(FromUnsigned))) {
    const Value whole = operations.read(values[large.operands[0]], kernel[large.operands[0]].width,
                                        large.detail == ir::Detail(FromSigned));
    const std::optional<Fraction> limit = exactFloat(instruction.operands[1], user);
    if (!limit || limit->denominator != 1 || whole.range.low < ExactInFloat.low)
      return std::nullopt;
    return Fraction{ite(lessOrEqual(whole.term, limit->numerator), whole.term, limit->numerator)};
  }
  std::optional<Fraction> a = llvm::is_contained({Resize, Floor, Ceil, Div}, function)
                                  ? exactFloat(first, user)
                                  : std::nullopt;
  if (!a || function == Resize)
    return a;
  if (function != Div)
    return Fraction{
        div(a->numerator + (function == Ceil ? a->denominator - 1 : 0), a->denominator)};
  // OpenCL does not promise that a quotient which a float holds comes out exact.
  const std::optional<Fraction> b = exactFloat(instruction.operands[1], user);
  const Integer divisor = b && b->denominator == 1 ? b->numerator.constant().value_or(0) : 0;
  if (kernel.target.language != ir::Language::Cuda || !isPowerOfTwo(divisor) ||
      a->denominator * divisor > LargestDenominator)
    return std::nullopt;
  return Fraction{a->numerator, a->denominator * divisor};
}

Value Encoder::fromExactFloats(ir::ValueId id) {
  using enum ir::MathFunction;
  const ir::Instruction &instruction = kernel[id];
  if (!instruction.has<ir::MathFunction>() || !facts.isRelevant(id))
    return {};
  const auto function = instruction.as<ir::MathFunction>();
  if (!llvm::is_contained({Equal, Less, LessEqual, ToSigned, ToUnsigned}, function))
    return {};
  const std::optional<Fraction> a = exactFloat(instruction.operands[0], id);
  if (a && (function == ToSigned || function == ToUnsigned))
    return operations.context().rangeOf(a->numerator).low >= 0 && instruction.width >= 32
               ? Value::of(div(a->numerator, a->denominator))
               : Value();
  const std::optional<Fraction> b = a ? exactFloat(instruction.operands[1], id) : std::nullopt;
  if (!b)
    return {};
  const Term excess = a->numerator * b->denominator - b->numerator * a->denominator;
  return Value::of(function == Equal ? equal(excess, 0)
                                     : atMost(excess, function == Less ? -1 : 0));
}

} // namespace gpuproof::prover
