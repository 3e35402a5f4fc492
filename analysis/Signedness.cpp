#include "analysis/Signedness.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::analysis {

using ir::Opcode;

ir::Table<ir::ValueId, uint8_t> guessSignedness(const ir::Kernel &kernel) {
  ir::Table<ir::ValueId, int> votes(kernel.values.size());
  for (const ir::Block &block : llvm::reverse(kernel.blocks))
    for (ir::ValueId value : llvm::reverse(block.instructions)) {
      const ir::Instruction &instruction = kernel[value];
      int vote = 0;
      if (llvm::is_contained(
              {Opcode::SLess, Opcode::SExt, Opcode::SDiv, Opcode::SRem, Opcode::AShr},
              instruction.opcode))
        vote = 2;
      else if (llvm::is_contained(
                   {Opcode::ULess, Opcode::ZExt, Opcode::UDiv, Opcode::URem, Opcode::LShr},
                   instruction.opcode))
        vote = -2;
      else if (instruction.has<ir::NoWrap>())
        vote = instruction.as<ir::NoWrap>() == ir::NoWrap::Signed ? 3 : -3;
      // Converting an `int` for a comparison or a sum leaves no trace, but these come from its
      // type.
      if (instruction.opcode == Opcode::SExt || instruction.opcode == Opcode::ZExt ||
          instruction.has<ir::NoWrap>())
        vote *= 4;
      for (ir::ValueId operand : instruction.operands)
        votes[operand] += vote;
    }

  ir::Table<ir::ValueId, uint8_t> isSigned(kernel.values.size());
  for (ir::ValueId value : kernel.values.ids()) {
    int total = votes[value];
    if (kernel[value].opcode == Opcode::Phi)
      for (ir::ValueId operand : kernel[value].operands) {
        const ir::Instruction &source = kernel[operand];
        total += source.opcode == Opcode::Constant ? 0 : std::clamp(votes[operand], -1, 1);
        // The step of a counter decides, for that is the reading in which it does not wrap.
        if (source.has<ir::NoWrap>() && llvm::is_contained(source.operands, value))
          total += source.as<ir::NoWrap>() == ir::NoWrap::Signed ? 1000 : -1000;
      }
    isSigned[value] = total > 0 && kernel[value].width > 1 ? 1 : 0;
  }
  return isSigned;
}

} // namespace gpuproof::analysis
