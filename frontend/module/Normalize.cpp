#include "frontend/module/Normalize.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace gpuproof::frontend {
namespace {

/// Clang calls an array in OpenCL's local memory `kernel.tile`.
void nameVariables(llvm::Module &module) {
  for (llvm::GlobalVariable &global : module.globals()) {
    const auto [scope, name] = global.getName().split('.');
    if (!global.hasName())
      global.setName("variable");
    else if (!name.empty() && module.getFunction(scope) != nullptr)
      global.setName(name.str());
  }
}

/// `alloca float, i32 4` is an array too.
void foldArrayAllocations(llvm::Function &function) {
  for (llvm::Instruction &instruction : function.getEntryBlock())
    if (auto *local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        local != nullptr && local->isStaticAlloca() && local->isArrayAllocation()) {
      const auto &count = llvm::cast<llvm::ConstantInt>(*local->getArraySize());
      local->setAllocatedType(
          llvm::ArrayType::get(local->getAllocatedType(), count.getZExtValue()));
      local->setOperand(0, llvm::ConstantInt::get(count.getType(), 1));
    }
}

/// Once an optimiser has peeled and unrolled loops, a place in the source does not tell which loop
/// an instruction belongs to. Unoptimised loops keep their variables in memory.
void dropLoopExtents(llvm::Function &function) {
  const llvm::LoopInfo loops{llvm::DominatorTree(function)};
  if (llvm::any_of(loops.getLoopsInPreorder(),
                   [](const llvm::Loop *loop) { return !loop->getHeader()->phis().empty(); }))
    for (llvm::BasicBlock &block : function)
      block.getTerminator()->setMetadata(llvm::LLVMContext::MD_loop, nullptr);
}

} // namespace

void normalize(llvm::Module &module, Caveats &caveats) {
  nameVariables(module);
  widenPointers(module, caveats);
  modelRuntimeCalls(module, caveats);
  for (llvm::Function &function : module)
    dropPromises(function);
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    llvm::EliminateUnreachableBlocks(function);
    foldArrayAllocations(function);
    dropLoopExtents(function);
    undoRotation(function);
    undoSpeculation(function);
  }
}

} // namespace gpuproof::frontend
