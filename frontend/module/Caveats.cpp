#include "frontend/module/Caveats.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace gpuproof::frontend {
namespace {

llvm::SetVector<const llvm::Function *> reachedFrom(const llvm::Function &kernel) {
  llvm::SetVector<const llvm::Function *> reached;
  reached.insert(&kernel);
  for (const llvm::Function &function : *kernel.getParent())
    if (!function.isDeclaration() && function.hasAddressTaken(nullptr, false, true, true))
      reached.insert(&function);
  for (size_t next = 0; next < reached.size(); ++next)
    for (const llvm::Instruction &instruction : llvm::instructions(*reached[next]))
      if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
          call != nullptr && call->getCalledFunction() != nullptr)
        reached.insert(call->getCalledFunction());
  return reached;
}

} // namespace

void Caveats::applyTo(KernelSource &kernel) const {
  const llvm::SetVector<const llvm::Function *> reached = reachedFrom(*kernel.function);
  for (const auto &[function, sentence] : assumptions)
    if ((function == nullptr || reached.contains(function)) &&
        !llvm::is_contained(kernel.assumptions, sentence))
      kernel.assumptions.push_back(sentence);
  for (const llvm::Function *function : reached)
    if (const auto found = obstacles.find(function); found != obstacles.end())
      kernel.obstacle = found->second;
}

} // namespace gpuproof::frontend
