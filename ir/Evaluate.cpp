#include "ir/Evaluate.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APInt.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cmath>

namespace gpuproof::ir {
namespace {

uint64_t maskOf(unsigned width) { return llvm::maskTrailingOnes<uint64_t>(width); }
uint64_t signBitOf(unsigned width) { return uint64_t{1} << (width - 1); }
int64_t signedOf(Scalar value) { return llvm::SignExtend64(value.bits, value.width); }
llvm::APInt wideOf(Scalar value) { return {value.width, value.bits}; }

/// Converts directly to a single, since going through a double would round twice.
template <typename Integer> uint64_t encodeInteger(Integer value, unsigned width) {
  if (width == 32)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  return encodeFloat(static_cast<double>(value), width);
}

std::optional<uint64_t> truncateToInteger(double value, unsigned width, bool isSigned) {
  const double whole = std::trunc(value);
  const double limit = std::ldexp(1.0, static_cast<int>(isSigned ? width - 1 : width));
  if (std::isnan(whole) || whole >= limit || whole < (isSigned ? -limit : 0.0))
    return std::nullopt;
  return isSigned ? static_cast<uint64_t>(static_cast<int64_t>(whole))
                  : static_cast<uint64_t>(whole);
}

/// A double has more than twice the precision of a narrower float, so rounding its sum, product,
/// quotient or root again gives the correctly rounded result.
std::optional<uint64_t> evaluateMath(MathFunction function, std::span<const Scalar> operands,
                                     unsigned width) {
  const Scalar a = operands[0];
  const auto real = [&](size_t index) { return decodeFloat(operands[index]); };
  const auto rounded = [&](double value) { return encodeFloat(value, width); };
  // Unlike the host's `fmin`, these always order the zeros and pass over any NaN, as devices do.
  // Of two NaNs they give the second.
  const auto extreme = [&](auto choose) {
    return choose(llvm::APFloat(real(0)), llvm::APFloat(real(1))).convertToDouble();
  };
  using enum MathFunction;
  // clang-format off
  switch (function) {
  case Add:             return rounded(real(0) + real(1));
  case Sub:             return rounded(real(0) - real(1));
  case Mul:             return rounded(real(0) * real(1));
  case Negate:          return a.bits ^ signBitOf(width);
  case Abs:             return a.bits & ~signBitOf(width);
  case CopySign:        return (a.bits & ~signBitOf(width)) | (operands[1].bits & signBitOf(width));
  case Min:             return rounded(extreme(llvm::minimumnum));
  case Max:             return rounded(extreme(llvm::maximumnum));
  case Floor:           return rounded(std::floor(real(0)));
  case Ceil:            return rounded(std::ceil(real(0)));
  case Trunc:           return rounded(std::trunc(real(0)));
  case Round:           return rounded(std::round(real(0)));
  case Rint:            return rounded(std::nearbyint(real(0)));
  case Equal:           return real(0) == real(1);
  case Less:            return real(0) < real(1);
  case LessEqual:       return real(0) <= real(1);
  case Unordered:       return std::isunordered(real(0), real(1));
  case Resize:          return rounded(real(0));
  case FromSigned:      return encodeInteger(signedOf(a), width);
  case FromUnsigned:    return encodeInteger(a.bits, width);
  case ToSigned:        return truncateToInteger(real(0), width, true);
  case ToUnsigned:      return truncateToInteger(real(0), width, false);
  case PopCount:        return std::popcount(a.bits);
  case LeadingZeros:    return wideOf(a).countl_zero();
  case TrailingZeros:   return wideOf(a).countr_zero();
  case BitReverse:      return llvm::reverseBits(a.bits) >> (64 - a.width);
  case SignedMulHigh:   return llvm::APIntOps::mulhs(wideOf(a), wideOf(operands[1])).getZExtValue();
  case UnsignedMulHigh: return llvm::APIntOps::mulhu(wideOf(a), wideOf(operands[1])).getZExtValue();
  case Div:             return rounded(real(0) / real(1));
  case Rem:             return rounded(std::fmod(real(0), real(1)));
  case MulAdd:          return rounded(std::fma(real(0), real(1), real(2)));
  case Sqrt:            return rounded(std::sqrt(real(0)));
  case Cbrt:            return rounded(std::cbrt(real(0)));
  case Exp:             return rounded(std::exp(real(0)));
  case Exp2:            return rounded(std::exp2(real(0)));
  case Log:             return rounded(std::log(real(0)));
  case Log2:            return rounded(std::log2(real(0)));
  case Log10:           return rounded(std::log10(real(0)));
  case Pow:             return rounded(std::pow(real(0), real(1)));
  case Sin:             return rounded(std::sin(real(0)));
  case Cos:             return rounded(std::cos(real(0)));
  case Tan:             return rounded(std::tan(real(0)));
  case Asin:            return rounded(std::asin(real(0)));
  case Acos:            return rounded(std::acos(real(0)));
  case Atan:            return rounded(std::atan(real(0)));
  case Atan2:           return rounded(std::atan2(real(0), real(1)));
  case Sinh:            return rounded(std::sinh(real(0)));
  case Cosh:            return rounded(std::cosh(real(0)));
  case Tanh:            return rounded(std::tanh(real(0)));
  case Erf:             return rounded(std::erf(real(0)));
  }
  // clang-format on
  llvm_unreachable("unknown math function");
}

bool isUnspecified(Opcode opcode, std::span<const Scalar> operands) {
  switch (opcode) {
  case Opcode::UDiv:
  case Opcode::URem:
    return operands[1].bits == 0;
  case Opcode::SDiv:
  case Opcode::SRem:
    return operands[1].bits == 0 ||
           (operands[0].bits == signBitOf(operands[0].width) && signedOf(operands[1]) == -1);
  case Opcode::Shl:
  case Opcode::LShr:
  case Opcode::AShr:
    return operands[1].bits >= operands[0].width;
  default:
    return false;
  }
}

/// The result, with any bits above its width.
std::optional<uint64_t> evaluateUnmasked(const Instruction &instruction,
                                         std::span<const Scalar> operands) {
  const Scalar a = operands[0];
  const Scalar b = operands[operands.size() > 1 ? 1 : 0];
  using enum Opcode;
  // clang-format off
  switch (instruction.opcode) {
  case Add:     return a.bits + b.bits;
  case Sub:     return a.bits - b.bits;
  case Mul:     return a.bits * b.bits;
  case UDiv:    return a.bits / b.bits;
  case SDiv:    return signedOf(a) / signedOf(b);
  case URem:    return a.bits % b.bits;
  case SRem:    return signedOf(a) % signedOf(b);
  case Shl:     return a.bits << b.bits;
  case LShr:    return a.bits >> b.bits;
  case AShr:    return signedOf(a) >> b.bits;
  case And:     return a.bits & b.bits;
  case Or:      return a.bits | b.bits;
  case Xor:     return a.bits ^ b.bits;
  case Equal:   return a.bits == b.bits;
  case ULess:   return a.bits < b.bits;
  case SLess:   return signedOf(a) < signedOf(b);
  case ZExt:    return a.bits;
  case SExt:    return signedOf(a);
  case Extract: return a.bits >> instruction.as<Bits>().value;
  case Concat:  return a.bits | b.bits << a.width;
  case Select:  return a.bits ? b.bits : operands[2].bits;
  case Math:    return evaluateMath(instruction.as<MathFunction>(), operands, instruction.width);
  default:      return std::nullopt;
  }
  // clang-format on
}

} // namespace

std::optional<uint64_t> evaluate(const Instruction &instruction, std::span<const Scalar> operands) {
  if (operands.empty() || isUnspecified(instruction.opcode, operands))
    return std::nullopt;
  if (const std::optional<uint64_t> bits = evaluateUnmasked(instruction, operands))
    return *bits & maskOf(instruction.width);
  return std::nullopt;
}

bool overflows(const Instruction &instruction, std::span<const Scalar> operands) {
  if (!instruction.has<NoWrap>())
    return false;
  const int64_t a = signedOf(operands[0]);
  const int64_t b = signedOf(operands[1]);
  if (instruction.as<NoWrap>() == NoWrap::Counter) {
    const uint64_t largest = maskOf(instruction.width);
    return b > 0 &&
           operands[0].bits > (instruction.opcode == Opcode::Mul ? largest / operands[1].bits
                                                                 : largest - operands[1].bits);
  }
  return overflows({instruction.opcode, static_cast<uint8_t>(instruction.width), /*isSigned=*/true},
                   a, b);
}

bool overflows(ExactOperation operation, int64_t a, int64_t b) {
  int64_t exact = 0;
  const bool exceeds64 = operation.opcode == Opcode::Add   ? llvm::AddOverflow(a, b, exact)
                         : operation.opcode == Opcode::Sub ? llvm::SubOverflow(a, b, exact)
                                                           : llvm::MulOverflow(a, b, exact);
  return exceeds64 || !(operation.isSigned ? llvm::isIntN(operation.width, exact)
                                           : exact >= 0 && llvm::isUIntN(operation.width, exact));
}

double decodeFloat(Scalar value) {
  if (value.width == 32)
    return std::bit_cast<float>(static_cast<uint32_t>(value.bits));
  if (value.width == 64)
    return std::bit_cast<double>(value.bits);
  return llvm::APFloat(llvm::APFloat::IEEEhalf(), wideOf(value)).convertToDouble();
}

uint64_t encodeFloat(double value, unsigned width) {
  if (width == 32)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  if (width == 64)
    return std::bit_cast<uint64_t>(value);
  llvm::APFloat half(value);
  bool losesInfo = false;
  half.convert(llvm::APFloat::IEEEhalf(), llvm::RoundingMode::NearestTiesToEven, &losesInfo);
  return half.bitcastToAPInt().getZExtValue();
}

} // namespace gpuproof::ir
