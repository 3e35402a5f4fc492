#include "host/interpret/Arithmetic.h"

#include "ir/Evaluate.h"

#include <cmath>

namespace gpuproof::host {
namespace {

using Math = ir::MathFunction;

constexpr uint64_t RuntimeAlignment = 256;

bool isCallOf(const Node &node, Math function) {
  return node.opcode == Opcode::Math && static_cast<Math>(node.payload) == function;
}

/// Looks through conversions from `float` to `double`, which are exact.
Term narrowest(const Terms &terms, Term real) {
  const Node &node = terms[real];
  return isCallOf(node, Math::Resize) && node.width == 64 ? node.operands[0] : real;
}

/// The integer, in 64 bits, that was converted to give `real`.
std::optional<Term> integerBehind(Terms &terms, Term real) {
  const Node &node = terms[real];
  if (node.opcode == Opcode::Constant) {
    const double value = ir::decodeFloat({node.payload, node.width});
    if (value >= 0 && value <= UINT32_MAX && value == std::floor(value))
      return terms.constant(64, static_cast<uint64_t>(value));
  } else if (isCallOf(node, Math::FromSigned) || isCallOf(node, Math::FromUnsigned)) {
    return terms.resize(node.operands[0], 64, isCallOf(node, Math::FromSigned));
  } else if (isCallOf(node, Math::Mul) &&
             terms.constantOf(node.operands[1]) == ir::encodeFloat(1, node.width)) {
    return integerBehind(terms, node.operands[0]);
  }
  return std::nullopt;
}

/// Reads `ceil(a / b)` and `a / b` on converted integers. While both fit the significand, a
/// quotient that is no integer is too far from one to be rounded to it. Beyond that it is lost.
std::optional<Term> roundedQuotient(Terms &terms, Term real, unsigned width) {
  const Node &rounding = terms[narrowest(terms, real)];
  const bool roundsUp = isCallOf(rounding, Math::Ceil);
  const Node &quotient = roundsUp ? terms[narrowest(terms, rounding.operands[0])] : rounding;
  if (!isCallOf(quotient, Math::Div) || width < 32)
    return std::nullopt;
  const auto dividend = integerBehind(terms, quotient.operands[0]);
  const auto divisor = integerBehind(terms, quotient.operands[1]);
  if (!dividend || !divisor)
    return std::nullopt;
  const Term spare = terms.binary(Opcode::Sub, *divisor, terms.constant(64, 1));
  const Term sum = roundsUp ? terms.binary(Opcode::Add, *dividend, spare) : *dividend;
  const Term exact = terms.resize(terms.binary(Opcode::UDiv, sum, *divisor), width);
  // A negative dividend gives nothing positive.
  const Node &conversion = terms[*dividend];
  if (quotient.width == 64 && conversion.opcode == Opcode::SExt &&
      terms.constantOf(*divisor).value_or(0) != 0) {
    const Term isNegative = terms.less(*dividend, terms.constant(64, 0), true);
    return terms.select(
        isNegative, terms.resize(terms.binary(Opcode::SDiv, *dividend, *divisor), width), exact);
  }
  const Term limit = terms.constant(64, quotient.width == 32 ? 1 << 24 : INT32_MAX);
  const Term isExact =
      terms.all({terms.atMost(*dividend, limit, false), terms.less(spare, limit, false)});
  return terms.select(isExact, exact, terms.lostFrom(width, ir::Loss::Cause::FloatingPoint, real));
}

Term computeOnFloats(Terms &terms, Math function, unsigned width, llvm::ArrayRef<Term> operands) {
  const Term result = terms.math(function, width, operands);
  const bool givesInteger =
      width == 1 || function == Math::ToSigned || function == Math::ToUnsigned;
  if (!givesInteger || terms.isChoiceOfConstants(result) || terms.isIntegerArithmetic(result))
    return result;
  const auto quotient = width == 1 ? std::nullopt : roundedQuotient(terms, operands[0], width);
  return quotient ? *quotient : terms.lostFrom(width, ir::Loss::Cause::FloatingPoint, operands);
}

/// Of pointers, and of the integers that they were converted to.
std::optional<Term> computeOnPointers(Terms &terms, Memory &memory, const Regions &regions,
                                      Opcode opcode, Term a, Term b) {
  const auto [base, offset] = terms.splitPointer(a);
  const auto [otherBase, otherOffset] = terms.splitPointer(b);
  const bool isOnlyFirst = terms[a].holdsAddress && !terms[b].holdsAddress;
  if (opcode == Opcode::Offset)
    return memory.offset(a, b);
  if (opcode == Opcode::Equal)
    return terms.equal(a, b);
  if (base == otherBase && (a != base || b != base || terms[a].holdsAddress)) {
    if (opcode == Opcode::Sub)
      return terms.exact(Opcode::Sub, offset, otherOffset);
    if (opcode == Opcode::ULess)
      return terms.less(offset, otherOffset, true);
  }
  if (opcode == Opcode::Add && terms[a].holdsAddress != terms[b].holdsAddress)
    return isOnlyFirst ? memory.offset(a, b) : memory.offset(b, a);
  if (opcode == Opcode::Sub && isOnlyFirst && terms.constantOf(b))
    return memory.offset(a, terms.binary(Opcode::Sub, terms.constant(64, 0), b));
  const std::optional<RegionId> region = memory.regionOf(a);
  const uint64_t operand = terms.constantOf(b).value_or(UINT64_MAX);
  const bool takesLowBits = opcode == Opcode::And ? operand < RuntimeAlignment
                                                  : opcode == Opcode::URem && operand != 0 &&
                                                        RuntimeAlignment % operand == 0;
  if (takesLowBits && region && regions[*region].isOfRuntime)
    return terms.binary(opcode, offset, b);
  return std::nullopt;
}

} // namespace

Term compute(Terms &terms, Memory &memory, const Regions &regions, const op::Compute &operation,
             llvm::ArrayRef<Term> operands) {
  if (operation.opcode == Opcode::Select)
    return terms.select(operands[0], operands[1], operands[2]);
  if (operands.size() == 2 && !operation.function && terms.widthOf(operands[0]) == ir::PointerWidth)
    if (const auto result =
            computeOnPointers(terms, memory, regions, operation.opcode, operands[0], operands[1]))
      return *result;
  if (llvm::any_of(operands, [&](Term operand) { return terms[operand].holdsAddress; })) {
    if (operation.width != 1)
      for (const Term operand : operands)
        memory.escape(operand);
    return terms.lost(operation.width, ir::Loss::Cause::Access);
  }
  if (operation.function)
    return computeOnFloats(terms, *operation.function, operation.width, operands);
  return terms.make(operation.opcode, operation.width, operands,
                    operation.isSignedOverflowUndefined ? NoSignedWrap : 0);
}

} // namespace gpuproof::host
