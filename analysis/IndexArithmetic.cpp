#include "analysis/IndexArithmetic.h"

#include "ir/Effects.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::analysis {
namespace {

using ir::Opcode;
using ir::ValueId;

/// Nobody's stride is so large and odd.
constexpr uint64_t LeastHashFactor = 1 << 20;

/// An unsigned product with such a factor is meant to wrap.
bool isHashStep(const ir::Kernel &kernel, const ir::Instruction &instruction) {
  return instruction.opcode == Opcode::Mul && !instruction.has<ir::NoWrap>() &&
         llvm::any_of(instruction.operands, [&](ValueId operand) {
           if (kernel[operand].opcode != Opcode::Constant)
             return false;
           const int64_t factor =
               llvm::SignExtend64(kernel[operand].as<ir::Bits>().value, instruction.width);
           return factor % 2 != 0 && llvm::AbsoluteValue(factor) >= LeastHashFactor;
         });
}

/// `x << 8 >> 8` is `x` as long as that fits, as it is meant to in a factor of `__mul24`.
bool undoesShift(const ir::Kernel &kernel, const ir::Instruction &instruction) {
  if (instruction.opcode != Opcode::LShr && instruction.opcode != Opcode::AShr)
    return false;
  const ir::Instruction &shifted = kernel[instruction.operands[0]];
  const ir::Instruction &amount = kernel[instruction.operands[1]];
  return shifted.opcode == Opcode::Shl && amount.opcode == Opcode::Constant &&
         kernel[shifted.operands[1]].detail == amount.detail;
}

bool keepsMagnitude(const ir::Kernel &kernel, const ir::Instruction &instruction) {
  using enum ir::OpcodeKind;
  // An equation holds of the wrapped numbers too, and may be there to find a sentinel.
  if (instruction.opcode == Opcode::Equal)
    return kernel[instruction.operands[0]].width == 1;
  // Of unsigned numbers, `0 < x` is `x != 0`.
  if (instruction.opcode == Opcode::ULess &&
      kernel[instruction.operands[0]].opcode == Opcode::Constant &&
      kernel[instruction.operands[0]].as<ir::Bits>().value == 0)
    return false;
  if (instruction.opcode == Opcode::Extract)
    return instruction.as<ir::Bits>().value == 0;
  return hasKind(instruction.opcode, Ring, Comparison, Forwarding) ||
         undoesShift(kernel, instruction) ||
         (hasKind(instruction.opcode, Bitwise) && instruction.width == 1) ||
         llvm::is_contained({Opcode::ZExt, Opcode::SExt, Opcode::UDiv, Opcode::SDiv, Opcode::Shl},
                            instruction.opcode);
}

void addSlice(const ir::Kernel &kernel, std::vector<ValueId> pending, bool followsTests,
              llvm::DenseSet<ValueId> &slice) {
  while (!pending.empty()) {
    const ValueId value = pending.back();
    pending.pop_back();
    const ir::Instruction &instruction = kernel[value];
    if ((followsTests || instruction.width > 1) && !isHashStep(kernel, instruction) &&
        slice.insert(value).second && keepsMagnitude(kernel, instruction))
      llvm::append_range(pending, instruction.operands);
  }
}

} // namespace

IndexArithmetic::IndexArithmetic(const ir::Kernel &kernel) {
  using enum ir::OpcodeKind;
  std::vector<ValueId> roots;
  for (const ir::Block &block : kernel.blocks)
    for (const ValueId id : block.instructions)
      if (hasKind(kernel[id].opcode, Access, AtomicAccess, AsyncCopy) &&
          !kernel[id].has<ir::AtLaunch>())
        llvm::append_range(roots, controlOperands(kernel[id]));
  addSlice(kernel, roots, /*followsTests=*/false, toAddresses);
  for (const ir::Block &block : kernel.blocks)
    if (block.condition)
      roots.push_back(*block.condition);
  addSlice(kernel, roots, /*followsTests=*/true, toBoth);

  for (size_t before = SIZE_MAX; std::exchange(before, data.size()) != data.size();)
    for (const ir::Block &block : kernel.blocks)
      for (const ValueId id : block.instructions)
        if (const ir::Instruction &each = kernel[id];
            isEffect(each.opcode) || hasKind(each.opcode, Function) ||
            each.opcode == Opcode::Havoc || each.opcode == Opcode::Uncomputed ||
            llvm::any_of(each.operands, [&](ValueId operand) { return isData(operand); }))
          data.insert(id);
}

} // namespace gpuproof::analysis
