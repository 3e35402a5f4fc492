#include "verify/Inputs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace gpuproof::verify {

llvm::DenseSet<ir::ParameterId> argumentsInPreconditions(const ir::Kernel &kernel) {
  llvm::SetVector<ir::ValueId> slice;
  llvm::SetVector<ir::BlockId> earlier;
  for (const ir::Block &block : kernel.blocks)
    for (const ir::ValueId id : block.instructions)
      if (kernel[id].has<ir::Precondition>() &&
          kernel[id].as<ir::Precondition>().origin == ir::Origin::User) {
        slice.insert(id);
        earlier.insert_range(block.predecessors);
      }
  // The left side of an `&&` or `||` is a branch on the way.
  for (size_t done = 0; done < earlier.size(); ++done) {
    const ir::Block &block = kernel.blocks[earlier[done]];
    earlier.insert_range(block.predecessors);
    if (block.condition)
      slice.insert(*block.condition);
  }
  llvm::DenseSet<ir::ParameterId> arguments;
  for (size_t done = 0; done < slice.size(); ++done) {
    const ir::Instruction &instruction = kernel[slice[done]];
    slice.insert_range(instruction.operands);
    if (const auto *argument = std::get_if<ir::ParameterId>(&instruction.detail))
      arguments.insert(*argument);
  }
  return arguments;
}

} // namespace gpuproof::verify
