// An optimiser may compute `row * n` ahead of the test that guards its uses, since an overflow does
// no harm until the result is used. To the prover, signed arithmetic must not overflow wherever it
// runs. So it goes back to where it is used.
#include "frontend/module/Normalize.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

namespace gpuproof::frontend {
namespace {

using llvm::Instruction;

bool isSignedArithmetic(const Instruction &instruction) {
  return llvm::isa<llvm::OverflowingBinaryOperator>(instruction) && instruction.hasNoSignedWrap();
}

/// The signed arithmetic and what is computed from it, each before its users.
llvm::SetVector<Instruction *> findMovable(llvm::Function &function) {
  llvm::SetVector<Instruction *> movable;
  for (llvm::BasicBlock *block : llvm::ReversePostOrderTraversal<llvm::Function *>(&function))
    for (Instruction &instruction : *block)
      if (isSignedArithmetic(instruction) ||
          (llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::CmpInst, llvm::GetElementPtrInst,
                     llvm::SelectInst>(instruction) &&
           llvm::any_of(instruction.operand_values(), [&](llvm::Value *operand) {
             return movable.contains(llvm::dyn_cast<Instruction>(operand));
           })))
        movable.insert(&instruction);
  return movable;
}

/// A phi uses its operand at the end of the block that it comes from.
Instruction *placeOfUse(const llvm::Use &use) {
  auto *user = llvm::cast<Instruction>(use.getUser());
  const auto *phi = llvm::dyn_cast<llvm::PHINode>(user);
  return phi != nullptr ? phi->getIncomingBlock(use)->getTerminator() : user;
}

/// Unless its own block uses it, gives each block that does a copy. Returns what takes its place.
llvm::SmallVector<Instruction *> sinkToUses(Instruction &instruction) {
  llvm::SmallMapVector<llvm::BasicBlock *, Instruction *, 4> firstUses;
  for (const llvm::Use &use : instruction.uses()) {
    Instruction *place = placeOfUse(use);
    if (Instruction *&first = firstUses[place->getParent()];
        first == nullptr || place->comesBefore(first))
      first = place;
  }
  if (firstUses.contains(instruction.getParent()))
    return {&instruction};
  llvm::SmallVector<Instruction *> copies;
  for (const auto &[block, first] : firstUses) {
    Instruction *copy = copies.emplace_back(instruction.clone());
    copy->insertBefore(first->getIterator());
    instruction.replaceUsesWithIf(copy, [&](const llvm::Use &use) {
      return placeOfUse(use)->getParent() == copy->getParent();
    });
  }
  instruction.eraseFromParent();
  return copies;
}

} // namespace

void undoSpeculation(llvm::Function &function) {
  // An arm of a `select` has no place of its own, so what only such arms use may wrap.
  llvm::SmallPtrSet<const llvm::User *, 8> onlyInArms;
  const auto isInArm = [&](const llvm::Use &use) {
    return onlyInArms.contains(use.getUser()) ||
           (llvm::isa<llvm::SelectInst>(use.getUser()) && use.getOperandNo() != 0);
  };
  const llvm::SetVector<Instruction *> movable = findMovable(function);
  for (Instruction *original : llvm::reverse(movable))
    for (Instruction *instruction : sinkToUses(*original))
      if (llvm::all_of(instruction->uses(), isInArm)) {
        onlyInArms.insert(instruction);
        instruction->dropPoisonGeneratingFlags();
      }
}

} // namespace gpuproof::frontend
