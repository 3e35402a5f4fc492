// Rewrites LLVM IR so that it is easier to lower.
#include "frontend/lower/Prepare.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/FixIrreducible.h"
#include "llvm/Transforms/Utils/Local.h"

#include <queue>

namespace gpuproof::frontend {
namespace {

using llvm::BasicBlock;
using llvm::dyn_cast;
using llvm::isa;

/// Clang takes only the host's `memcpy`, `memmove` and `memset` for the built-in functions.
void useMemoryIntrinsic(llvm::CallInst &call) {
  const llvm::Function *callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || call.arg_size() != 3 ||
      !call.getType()->isPointerTy() || call.getArgOperand(0)->getType() != call.getType() ||
      !call.getArgOperand(2)->getType()->isIntegerTy())
    return;
  llvm::IRBuilder<> builder(&call);
  llvm::Value *destination = call.getArgOperand(0);
  llvm::Value *source = call.getArgOperand(1);
  llvm::Value *bytes = call.getArgOperand(2);
  if (callee->getName() == "memcpy" && source->getType()->isPointerTy())
    builder.CreateMemCpy(destination, std::nullopt, source, std::nullopt, bytes);
  else if (callee->getName() == "memmove" && source->getType()->isPointerTy())
    builder.CreateMemMove(destination, std::nullopt, source, std::nullopt, bytes);
  else if (callee->getName() == "memset" && source->getType()->isIntegerTy())
    builder.CreateMemSet(destination, builder.CreateTrunc(source, builder.getInt8Ty()), bytes,
                         std::nullopt);
  else
    return;
  call.replaceAllUsesWith(destination);
  call.eraseFromParent();
}

/// A chain of tests in source order, where LLVM's own pass would reason about ranges.
void expandSwitch(llvm::SwitchInst &choice) {
  BasicBlock *const origin = choice.getParent();
  BasicBlock *const following = origin->getNextNode();
  llvm::IRBuilder<> builder(&choice);
  const auto newTest = [&] {
    return BasicBlock::Create(choice.getContext(), "", origin->getParent(), following);
  };
  const auto moveEdge = [&](BasicBlock *target) {
    for (llvm::PHINode &phi : target->phis())
      phi.setIncomingBlock(phi.getBasicBlockIndex(origin), builder.GetInsertBlock());
  };

  BasicBlock *test = newTest();
  builder.CreateBr(test);
  for (const auto &entry : choice.cases()) {
    builder.SetInsertPoint(test);
    test = newTest();
    builder.CreateCondBr(builder.CreateICmpEQ(choice.getCondition(), entry.getCaseValue()),
                         entry.getCaseSuccessor(), test);
    moveEdge(entry.getCaseSuccessor());
  }
  builder.SetInsertPoint(test);
  builder.CreateBr(choice.getDefaultDest());
  moveEdge(choice.getDefaultDest());
  test->moveBefore(choice.getDefaultDest());
  choice.eraseFromParent();
}

/// Gives `unreachable` a meaning of its own unless it follows a call that does not return.
void assertUnreached(llvm::UnreachableInst &end) {
  if (const auto *call = llvm::dyn_cast_or_null<llvm::CallInst>(end.getPrevNode());
      call != nullptr && call->doesNotReturn())
    return;
  llvm::IRBuilder<> builder(&end);
  callMarker(builder, Marker::Unreachable, {});
}

/// Lets a path that ends in a trap go on as if its last branch had gone the other way. Nothing
/// after the trap runs, so any continuation is faithful; this one adds no exit to a loop and keeps
/// the control flow after it uniform.
class TrapRejoiner {
public:
  explicit TrapRejoiner(llvm::Function &function) : function(function) {}

  void run() {
    llvm::SmallVector<BasicBlock *> ends;
    for (BasicBlock *block : llvm::post_order(&function)) {
      postOrder.try_emplace(block, postOrder.size());
      const bool isEnd = isa<llvm::UnreachableInst>(block->getTerminator());
      if (isEnd)
        ends.push_back(block);
      if (isEnd ||
          (!llvm::succ_empty(block) && llvm::all_of(llvm::successors(block), [&](BasicBlock *next) {
            return doomed.contains(next);
          })))
        doomed.insert(block);
    }
    if (ends.empty())
      return;
    const llvm::LoopInfo loops{llvm::DominatorTree(function)};
    llvm::SmallVector<std::pair<BasicBlock *, BasicBlock *>> jumps;
    for (BasicBlock *end : ends) {
      assertUnreached(*llvm::cast<llvm::UnreachableInst>(end->getTerminator()));
      if (BasicBlock *target = continuationOf(end, loops))
        jumps.emplace_back(end, target);
    }
    for (const auto &[end, target] : jumps) {
      for (llvm::PHINode &phi : target->phis())
        phi.addIncoming(llvm::PoisonValue::get(phi.getType()), end);
      llvm::ReplaceInstWithInst(end->getTerminator(), llvm::BranchInst::Create(target));
    }
    repairDominance();
  }

private:
  /// Null if the branches towards `end` lie in different loops, or there is none.
  BasicBlock *continuationOf(BasicBlock *end, const llvm::LoopInfo &loops) const {
    BasicBlock *last = nullptr;
    llvm::SmallPtrSet<BasicBlock *, 8> seen;
    for (llvm::SmallVector<BasicBlock *> pending{end}; !pending.empty();) {
      BasicBlock *block = pending.pop_back_val();
      if (!seen.insert(block).second)
        continue;
      if (doomed.contains(block))
        llvm::append_range(pending, llvm::predecessors(block));
      else if (last != nullptr && loops.getLoopFor(block) != loops.getLoopFor(last))
        return nullptr;
      else if (last == nullptr || postOrder.lookup(block) < postOrder.lookup(last))
        last = block;
    }
    if (last == nullptr)
      return nullptr;
    return *llvm::find_if(llvm::successors(last),
                          [&](BasicBlock *next) { return !doomed.contains(next); });
  }

  void repairDominance() {
    const llvm::DominatorTree dominators(function);
    llvm::SmallVector<llvm::Instruction *> bypassed;
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (llvm::any_of(instruction.uses(), [&](const llvm::Use &use) {
            return !dominators.dominates(&instruction, use);
          }))
        bypassed.push_back(&instruction);
    for (llvm::Instruction *instruction : bypassed)
      llvm::DemoteRegToStack(*instruction);
  }

  llvm::Function &function;
  llvm::DenseMap<BasicBlock *, unsigned> postOrder;
  /// Blocks from which every path ends in `unreachable`.
  llvm::SmallPtrSet<BasicBlock *, 8> doomed;
};

void makeReducible(llvm::Function &function) {
  llvm::ReversePostOrderTraversal<const llvm::Function *> order(&function);
  const llvm::LoopInfo loops{llvm::DominatorTree(function)};
  if (!llvm::containsIrreducibleCFG<const BasicBlock *>(order, loops))
    return;
  llvm::FunctionAnalysisManager analyses;
  analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return llvm::CycleAnalysis(); });
  analyses.registerPass([] { return llvm::DominatorTreeAnalysis(); });
  analyses.registerPass([] { return llvm::LoopAnalysis(); });
  llvm::FixIrreduciblePass().run(function, analyses);
}

void sortBlocks(llvm::Function &function) {
  const llvm::DominatorTree dominators(function);
  llvm::DenseMap<BasicBlock *, unsigned> sourceOrder;
  llvm::DenseMap<BasicBlock *, unsigned> waitingFor;
  for (BasicBlock &block : function) {
    sourceOrder.try_emplace(&block, sourceOrder.size());
    waitingFor[&block] = llvm::count_if(llvm::predecessors(&block), [&](BasicBlock *from) {
      return !dominators.dominates(&block, from);
    });
  }
  using Ranked = std::pair<unsigned, BasicBlock *>;
  std::priority_queue<Ranked, std::vector<Ranked>, std::greater<>> ready;
  ready.emplace(0, &function.getEntryBlock());
  for (BasicBlock *previous = nullptr; !ready.empty();) {
    BasicBlock *block = ready.top().second;
    ready.pop();
    if (previous != nullptr)
      block->moveAfter(previous);
    previous = block;
    for (BasicBlock *next : llvm::successors(block))
      if (!dominators.dominates(next, block) && --waitingFor[next] == 0)
        ready.emplace(sourceOrder[next], next);
  }
}

} // namespace

void callMarker(llvm::IRBuilderBase &builder, Marker marker,
                llvm::ArrayRef<llvm::Value *> arguments) {
  llvm::Module &module = *builder.GetInsertBlock()->getModule();
  builder.CreateCall(module.getOrInsertFunction(nameOf(marker),
                                                llvm::FunctionType::get(builder.getVoidTy(), true)),
                     arguments);
}

void prepare(DeviceCode &code) {
  const bool showsSource = code.origin == DeviceCode::Origin::Source;
  for (llvm::Function &function : *code.module) {
    if (function.isDeclaration())
      continue;
    if (showsSource) {
      markBoundsChecks(function);
      narrowVectorAccesses(function);
    }
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function)))
      if (auto *call = dyn_cast<llvm::CallInst>(&instruction))
        useMemoryIntrinsic(*call);
    for (BasicBlock &block : llvm::make_early_inc_range(function))
      if (auto *choice = dyn_cast<llvm::SwitchInst>(block.getTerminator()))
        expandSwitch(*choice);
    llvm::EliminateUnreachableBlocks(function);
    TrapRejoiner(function).run();
    makeReducible(function);
    if (showsSource)
      markLoopExtents(function);
    sortBlocks(function);
  }
}

} // namespace gpuproof::frontend
