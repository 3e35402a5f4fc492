#include "ir/Fold.h"

#include "ir/Portable.h"

#include "llvm/Support/MathExtras.h"

namespace gpuproof::ir {
namespace {

using Folded = std::optional<ValueId>;

bool isExtension(Opcode opcode) { return opcode == Opcode::ZExt || opcode == Opcode::SExt; }

/// The bit of which `value` is the zero extension.
Folded widenedBit(const Builder &b, ValueId value) {
  if (b.opcodeOf(value) == Opcode::ZExt && b.widthOf(b.operandOf(value, 0)) == 1)
    return b.operandOf(value, 0);
  return std::nullopt;
}

/// An overflow folds to the wrapped result. That drops an assumption, which is always sound.
Folded foldConstants(Builder &b, const Instruction &instruction) {
  if (instruction.operands.empty())
    return std::nullopt;
  llvm::SmallVector<Scalar, 3> operands;
  for (const ValueId operand : instruction.operands) {
    const auto bits = b.constantOf(operand);
    if (!bits)
      return std::nullopt;
    operands.push_back({*bits, b.widthOf(operand)});
  }
  if (const auto result = evaluate(instruction, operands);
      result && isPortable(instruction, operands))
    return b.constant(instruction.width, *result);
  return std::nullopt;
}

Folded foldRightConstant(Builder &b, Opcode opcode, ValueId left, ValueId right) {
  const auto bits = b.constantOf(right);
  if (!bits)
    return std::nullopt;
  const bool isZero = *bits == 0;
  const bool isAllOnes = *bits == llvm::maskTrailingOnes<uint64_t>(b.widthOf(right));
  switch (opcode) {
  case Opcode::Mul:
    if (isZero)
      return right;
    [[fallthrough]];
  case Opcode::UDiv:
  case Opcode::SDiv:
    return *bits == 1 ? Folded(left) : std::nullopt;
  case Opcode::And:
    if (isZero)
      return right;
    return isAllOnes ? Folded(left) : std::nullopt;
  case Opcode::Or:
    if (isAllOnes)
      return right;
    break;
  case Opcode::Xor:
    if (b.opcodeOf(left) == Opcode::Xor && b.operandOf(left, 1) == right)
      return b.operandOf(left, 0);
    break;
  default:
    break;
  }
  return isZero ? Folded(left) : std::nullopt;
}

Folded foldCommutative(Builder &b, Opcode opcode, ValueId left, ValueId right) {
  if (b.constantOf(left))
    std::swap(left, right);
  return foldRightConstant(b, opcode, left, right);
}

/// C computes `a < b & c < d` in `int`; this brings it back to one bit.
Folded foldLogic(Builder &b, Opcode opcode, ValueId left, ValueId right) {
  if (const auto folded = foldCommutative(b, opcode, left, right))
    return folded;
  if (b.constantOf(left))
    std::swap(left, right);
  const auto leftBit = widenedBit(b, left);
  if (!leftBit)
    return std::nullopt;
  const auto rightBit = b.constantOf(right) == 1U ? b.constant(1, 1) : widenedBit(b, right);
  if (!rightBit)
    return std::nullopt;
  return b.resize(b.binary(opcode, *leftBit, *rightBit), b.widthOf(left));
}

Folded foldEqual(Builder &b, ValueId left, ValueId right) {
  if (left == right)
    return b.constant(1, 1);
  if (b.constantOf(left))
    std::swap(left, right);
  const auto bits = b.constantOf(right);
  if (!bits)
    return std::nullopt;
  if (const auto bit = b.widthOf(left) == 1 ? left : widenedBit(b, left)) {
    if (*bits > 1)
      return b.constant(1, 0);
    return *bits == 1 ? *bit : b.complement(*bit);
  }
  if (*bits != 0)
    return std::nullopt;
  if (b.opcodeOf(left) == Opcode::SExt && b.widthOf(b.operandOf(left, 0)) == 1)
    return b.complement(b.operandOf(left, 0));
  if (const auto fixed = fixedAddressOf(b, left)) {
    const Object &object = b.kernel.objects[fixed->object];
    if (object.space == Space::Private && fixed->fits(0, object.bytes.value_or(0)))
      return b.constant(1, 0);
  }
  return std::nullopt;
}

Folded foldExtension(Builder &b, Opcode opcode, ValueId source, unsigned width) {
  const Opcode inner = b.opcodeOf(source);
  if (inner == opcode || inner == Opcode::ZExt)
    return b.emit(inner, width, {b.operandOf(source, 0)});
  return std::nullopt;
}

unsigned lowestBitOf(const Builder &b, ValueId extract) {
  return b.kernel[extract].as<Bits>().value;
}

Folded foldExtract(Builder &b, ValueId source, unsigned lowest, unsigned width) {
  if (width == b.widthOf(source))
    return source;
  const Opcode inner = b.opcodeOf(source);
  if (inner != Opcode::Extract && inner != Opcode::Concat && !isExtension(inner))
    return std::nullopt;
  const ValueId first = b.operandOf(source, 0);
  const unsigned firstWidth = b.widthOf(first);
  if (inner == Opcode::Extract)
    return b.extract(first, lowestBitOf(b, source) + lowest, width);
  if (lowest + width <= firstWidth)
    return b.extract(first, lowest, width);
  if (inner == Opcode::Concat && lowest >= firstWidth)
    return b.extract(b.operandOf(source, 1), lowest - firstWidth, width);
  if (isExtension(inner) && lowest == 0)
    return b.emit(inner, width, {first});
  return std::nullopt;
}

Folded foldConcat(Builder &b, ValueId low, ValueId high) {
  if (b.opcodeOf(low) != Opcode::Extract || b.opcodeOf(high) != Opcode::Extract ||
      b.operandOf(low, 0) != b.operandOf(high, 0) ||
      lowestBitOf(b, low) + b.widthOf(low) != lowestBitOf(b, high))
    return std::nullopt;
  return b.extract(b.operandOf(low, 0), lowestBitOf(b, low), b.widthOf(low) + b.widthOf(high));
}

Folded foldSelect(Builder &b, ValueId condition, ValueId ifTrue, ValueId ifFalse) {
  if (const auto bit = b.constantOf(condition))
    return *bit != 0 ? ifTrue : ifFalse;
  if (ifTrue == ifFalse)
    return ifTrue;
  if (b.constantOf(ifTrue) == 1U && b.constantOf(ifFalse) == 0U)
    return b.resize(condition, b.widthOf(ifTrue));
  return std::nullopt;
}

Folded foldOffset(Builder &b, ValueId pointer, ValueId bytes) {
  if (b.constantOf(bytes) == 0U)
    return pointer;
  if (b.opcodeOf(pointer) != Opcode::Offset)
    return std::nullopt;
  const ValueId sum = b.noWrap(Opcode::Add, b.operandOf(pointer, 1), bytes);
  return b.binary(Opcode::Offset, b.operandOf(pointer, 0), sum);
}

/// Nothing writes a constant object, so a load inside its initializer is party to no fault.
Folded foldLoad(Builder &b, ValueId pointer, unsigned width) {
  const auto fixed = fixedAddressOf(b, pointer);
  if (!fixed)
    return std::nullopt;
  const Object &object = b.kernel.objects[fixed->object];
  if (object.space != Space::Constant || !fixed->fits(width / 8, object.initializer.size()))
    return std::nullopt;
  uint64_t bits = 0;
  for (unsigned byte = 0; byte < width / 8; ++byte)
    bits |= uint64_t{object.initializer[fixed->offset + byte]} << (8 * byte);
  return b.constant(width, bits);
}

} // namespace

std::optional<FixedAddress> fixedAddressOf(const Builder &builder, ValueId pointer) {
  std::optional<uint64_t> offset = 0;
  if (builder.opcodeOf(pointer) == Opcode::Offset) {
    offset = builder.constantOf(builder.operandOf(pointer, 1));
    pointer = builder.operandOf(pointer, 0);
  }
  if (!offset || builder.opcodeOf(pointer) != Opcode::Address)
    return std::nullopt;
  return FixedAddress{builder.kernel[pointer].as<ObjectId>(), static_cast<int64_t>(*offset)};
}

std::optional<ValueId> fold(Builder &builder, const Instruction &instruction) {
  const Opcode opcode = instruction.opcode;
  const auto &operands = instruction.operands;
  if (opcode == Opcode::Load)
    return foldLoad(builder, operands[0], instruction.width);
  if (opcode == Opcode::Offset)
    return foldOffset(builder, operands[0], operands[1]);
  if (isEffect(opcode) || kindOf(opcode) == OpcodeKind::Marker || opcode == Opcode::Phi ||
      opcode == Opcode::MapSharedRank)
    return std::nullopt;
  if (const auto constant = foldConstants(builder, instruction))
    return constant;
  switch (opcode) {
  case Opcode::Add:
  case Opcode::Mul:
    return foldCommutative(builder, opcode, operands[0], operands[1]);
  case Opcode::Sub:
  case Opcode::UDiv:
  case Opcode::SDiv:
  case Opcode::Shl:
  case Opcode::LShr:
  case Opcode::AShr:
    return foldRightConstant(builder, opcode, operands[0], operands[1]);
  case Opcode::And:
  case Opcode::Or:
  case Opcode::Xor:
    return foldLogic(builder, opcode, operands[0], operands[1]);
  case Opcode::Equal:
    return foldEqual(builder, operands[0], operands[1]);
  case Opcode::ZExt:
  case Opcode::SExt:
    return foldExtension(builder, opcode, operands[0], instruction.width);
  case Opcode::Extract:
    return foldExtract(builder, operands[0], instruction.as<Bits>().value, instruction.width);
  case Opcode::Concat:
    return foldConcat(builder, operands[0], operands[1]);
  case Opcode::Select:
    return foldSelect(builder, operands[0], operands[1], operands[2]);
  default:
    return std::nullopt;
  }
}

} // namespace gpuproof::ir
