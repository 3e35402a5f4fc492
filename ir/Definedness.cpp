#include "ir/Definedness.h"

#include "ir/Evaluate.h"
#include "ir/Operands.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace gpuproof::ir {

uint64_t undefinedBitsOf(const Kernel &kernel, const Instruction &instruction,
                         llvm::ArrayRef<PartlyDefined> operands) {
  const auto all = llvm::maskTrailingOnes<uint64_t>(instruction.width);
  uint64_t any = 0;
  llvm::SmallVector<Scalar, 3> masks;
  for (const auto [operand, id] : llvm::zip_equal(operands, instruction.operands)) {
    any |= operand.undefinedBits;
    masks.push_back({operand.undefinedBits, kernel[id].width});
  }
  if (any == 0)
    return 0;
  const auto mayBeOne = [&](size_t index) {
    return operands[index].bits.value_or(all) | operands[index].undefinedBits;
  };
  const auto mayBeZero = [&](size_t index) {
    return ~operands[index].bits.value_or(0) | operands[index].undefinedBits;
  };
  // A carry only moves upwards.
  const uint64_t carried = (any | -any) & all;

  switch (instruction.opcode) {
  case Opcode::And:
    return any & mayBeOne(0) & mayBeOne(1);
  case Opcode::Or:
    return any & mayBeZero(0) & mayBeZero(1);
  case Opcode::Xor:
    return any;
  case Opcode::Mul:
    return mayBeOne(0) == 0 || mayBeOne(1) == 0 ? 0 : carried;
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Offset:
    return carried;
  case Opcode::Select:
    if (operands[0].undefinedBits != 0)
      return all;
    return operands[0].bits ? operands[*operands[0].bits != 0 ? 1 : 2].undefinedBits : any;
  case Opcode::Shl:
  case Opcode::LShr:
  case Opcode::AShr:
    if (operands[1].undefinedBits != 0 || !operands[1].bits)
      return all;
    masks[1].bits = *operands[1].bits;
    return evaluate(instruction, masks).value_or(all);
  default:
    return kindOf(instruction.opcode) == OpcodeKind::Cast ? *evaluate(instruction, masks) : all;
  }
}

Operands steeringOperands(const Instruction &instruction) {
  using enum Role;
  if (!isEffect(instruction.opcode) || instruction.has<AtLaunch>() ||
      hasKind(instruction.opcode, OpcodeKind::Obligation, OpcodeKind::Assumption))
    return {};
  // The lane that a shuffle reads decides only its result.
  if (instruction.opcode == Opcode::Collective)
    return {op::Collective(instruction).members()};
  return operandsWith(instruction, {Control, Read, Written, Updated});
}

} // namespace gpuproof::ir
