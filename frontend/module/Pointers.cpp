// The kernel IR has pointers of one width. That changes nothing unless the code can tell their
// size.
#include "frontend/module/Normalize.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

namespace gpuproof::frontend {
namespace {

/// Images, samplers and events are laid out as pointers.
bool holdsNarrowPointer(llvm::Type *type, const llvm::DataLayout &layout) {
  if (type->isPointerTy() || type->isTargetExtTy())
    return type->isSized() && layout.getTypeSizeInBits(type) < ir::PointerWidth;
  return llvm::any_of(type->subtypes(),
                      [&](llvm::Type *part) { return holdsNarrowPointer(part, layout); });
}

/// A variable that is just one pointer grows with it. Other memory has offsets fixed in the code.
bool tellsSizeOfPointers(const llvm::Instruction &instruction) {
  const llvm::DataLayout &layout = instruction.getDataLayout();
  if (const auto *local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
    return local->getAllocatedType()->isAggregateType() &&
           holdsNarrowPointer(local->getAllocatedType(), layout);
  if (const auto *address = llvm::dyn_cast<llvm::GEPOperator>(&instruction))
    return holdsNarrowPointer(address->getSourceElementType(), layout);
  llvm::Type *accessed = instruction.getAccessType();
  if (accessed == nullptr || !holdsNarrowPointer(accessed, layout))
    return false;
  const auto *variable =
      llvm::dyn_cast_or_null<llvm::AllocaInst>(llvm::getLoadStorePointerOperand(&instruction));
  return variable == nullptr || variable->getAllocatedType() != accessed;
}

bool tellsSizeOfPointers(const llvm::Argument &argument) {
  llvm::Type *type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
  return type->isAggregateType() && holdsNarrowPointer(type, argument.getParent()->getDataLayout());
}

} // namespace

void widenPointers(llvm::Module &module, Caveats &caveats) {
  const auto tells = [](const auto &value) { return tellsSizeOfPointers(value); };
  for (const llvm::Function &function : module)
    if (llvm::any_of(function.args(), tells) || llvm::any_of(llvm::instructions(function), tells))
      caveats.refuse(function, "a pointer of 32 bits in a structure or an array");

  // Where a layout says nothing of pointers, they have 64 bits.
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(module.getDataLayoutStr(), parts, "-");
  llvm::erase_if(parts, [](llvm::StringRef part) { return part.starts_with("p"); });
  module.setDataLayout(llvm::join(parts, "-"));
}

} // namespace gpuproof::frontend
