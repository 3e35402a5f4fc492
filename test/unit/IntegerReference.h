// The meaning of the integer instructions, by LLVM's arithmetic and not by ours.
#pragma once

#include "ir/Instruction.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace gpuproof::test {

using ir::Opcode;
using llvm::APInt;

/// Those with two operands of one width.
constexpr std::array BinaryOpcodes{Opcode::Add,  Opcode::Sub,   Opcode::Mul,   Opcode::UDiv,
                                   Opcode::SDiv, Opcode::URem,  Opcode::SRem,  Opcode::Shl,
                                   Opcode::LShr, Opcode::AShr,  Opcode::And,   Opcode::Or,
                                   Opcode::Xor,  Opcode::Equal, Opcode::ULess, Opcode::SLess};

constexpr unsigned resultWidth(Opcode binary, unsigned width) {
  return kindOf(binary) == ir::OpcodeKind::Comparison ? 1 : width;
}

inline unsigned countedBits(ir::MathFunction function, const APInt &a) {
  if (function == ir::MathFunction::PopCount)
    return a.popcount();
  return function == ir::MathFunction::LeadingZeros ? a.countl_zero() : a.countr_zero();
}

/// Of `Math`, it knows only the three that count bits.
/// Empty after a division by zero or a shift by the width or more. A signed quotient wraps.
inline std::optional<APInt> referenceResult(const ir::Instruction &instruction,
                                            llvm::ArrayRef<APInt> operands) {
  const APInt &a = operands.front();
  const APInt &b = operands.back();
  Opcode opcode = instruction.opcode;
  using enum Opcode;
  if ((kindOf(opcode) == ir::OpcodeKind::Division && b.isZero()) ||
      (kindOf(opcode) == ir::OpcodeKind::Shift && b.uge(a.getBitWidth())))
    return std::nullopt;
  if (opcode == Math)
    return APInt(instruction.width, countedBits(instruction.as<ir::MathFunction>(), a));
  // clang-format off
  switch (opcode) {
  case Add:
  case Offset:  return a + b;
  case Sub:     return a - b;
  case Mul:     return a * b;
  case UDiv:    return a.udiv(b);
  case SDiv:    return a.sdiv(b);
  case URem:    return a.urem(b);
  case SRem:    return a.srem(b);
  case Shl:     return a.shl(b);
  case LShr:    return a.lshr(b);
  case AShr:    return a.ashr(b);
  case And:     return a & b;
  case Or:      return a | b;
  case Xor:     return a ^ b;
  case Equal:   return APInt(1, a == b);
  case ULess:   return APInt(1, a.ult(b));
  case SLess:   return APInt(1, a.slt(b));
  case ZExt:    return a.zext(instruction.width);
  case SExt:    return a.sext(instruction.width);
  case Extract: return a.extractBits(instruction.width, instruction.as<ir::Bits>().value);
  case Concat:  return b.concat(a);
  case Select:  return operands[a.isOne() ? 1 : 2];
  default:      return std::nullopt;
  }
  // clang-format on
}

/// Whether the operands break the instruction's `NoWrap`.
inline bool breaksPromise(const ir::Instruction &instruction, const APInt &a, const APInt &b) {
  bool isSigned = instruction.as<ir::NoWrap>() == ir::NoWrap::Signed;
  APInt x = isSigned ? a.sext(130) : a.zext(130);
  APInt exact = *referenceResult(instruction, {x, b.sext(130)});
  return isSigned ? !exact.isSignedIntN(a.getBitWidth())
                  : b.isStrictlyPositive() && !exact.isIntN(a.getBitWidth());
}

} // namespace gpuproof::test
