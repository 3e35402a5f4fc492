// Optimisers move a loop's test to its end, and guard the loop with the first test. The prover
// reads the range of a counter off the branches that lead to an access, so the test goes back to
// the top.
#include "frontend/module/Normalize.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace gpuproof::frontend {
namespace {

using llvm::BasicBlock;
using llvm::CmpInst;
using llvm::PHINode;

/// `i += get_global_size(0)` on 32 bits may have become a counter of 64 whose uses all cut it.
void narrowCounter(PHINode &wide) {
  using namespace llvm::PatternMatch;
  const auto asUnsigned = m_And(m_Specific(&wide), m_SpecificInt(UINT32_MAX));
  const auto shiftedUp = m_Shl(m_Specific(&wide), m_SpecificInt(32));
  if (!wide.getType()->isIntegerTy(64) || !llvm::all_of(wide.users(), [&](llvm::User *user) {
        return match(user, asUnsigned) || match(user, shiftedUp) ||
               (llvm::isa<llvm::TruncInst>(user) && user->getType()->isIntegerTy(32));
      }))
    return;
  llvm::IRBuilder<> builder(&wide);
  PHINode *narrow = builder.CreatePHI(builder.getInt32Ty(), wide.getNumIncomingValues());
  for (const auto [value, from] : llvm::zip(wide.incoming_values(), wide.blocks())) {
    builder.SetInsertPoint(from->getTerminator());
    const int earlier = narrow->getBasicBlockIndex(from);
    narrow->addIncoming(earlier >= 0 ? narrow->getIncomingValue(earlier)
                                     : builder.CreateTrunc(value, narrow->getType()),
                        from);
  }
  builder.SetInsertPoint(wide.getParent()->getFirstInsertionPt());
  llvm::Value *extended = builder.CreateZExt(narrow, wide.getType());
  for (llvm::User *user : wide.users()) {
    if (match(user, asUnsigned))
      user->replaceAllUsesWith(extended);
    else if (match(user, shiftedUp))
      for (llvm::User *next : user->users())
        if (match(next, m_AShr(m_Specific(user), m_SpecificInt(32))))
          next->replaceAllUsesWith(builder.CreateSExt(narrow, wide.getType()));
  }
  wide.replaceAllUsesWith(extended);
  wide.eraseFromParent();
}

/// A test at the top that holds in the first iteration, and in each other just if the test at the
/// end of the one before held.
struct TopTest {
  PHINode *counter;
  CmpInst::Predicate predicate;
  llvm::Value *bound;
  /// Whether that is so only if the bound is not 0.
  bool needsBound = false;
  llvm::BranchInst *backEdge = nullptr;
  BasicBlock *preheader = nullptr;
  BasicBlock *exit = nullptr;
  /// The phis of the exit that get a value from within the loop.
  llvm::SmallVector<PHINode *> results = {};
};

PHINode *phiThatTakes(llvm::Value *next, BasicBlock &header, const BasicBlock *latch) {
  for (PHINode &phi : header.phis())
    if (phi.getIncomingValueForBlock(latch) == next)
      return &phi;
  return nullptr;
}

class RotationAnalysis {
public:
  RotationAnalysis(const llvm::Loop &loop, llvm::ScalarEvolution &evolution)
      : loop(loop), evolution(evolution), latch(loop.getLoopLatch()) {}

  std::optional<TopTest> run() {
    auto *backEdge =
        latch != nullptr ? llvm::dyn_cast<llvm::BranchInst>(latch->getTerminator()) : nullptr;
    if (backEdge == nullptr || !loop.isLoopExiting(latch) || loop.getLoopPreheader() == nullptr)
      return std::nullopt;
    const bool goesOnIfTrue = backEdge->getSuccessor(0) == loop.getHeader();
    std::optional<TopTest> test = asTestOfCounter(*backEdge->getCondition(), goesOnIfTrue);
    if (!test || !(orderEquation(*test) || holdsAtEntry(*test, test->predicate)))
      return std::nullopt;
    test->backEdge = backEdge;
    test->preheader = loop.getLoopPreheader();
    test->exit = backEdge->getSuccessor(goesOnIfTrue ? 1 : 0);
    for (PHINode &result : test->exit->phis())
      if (llvm::Value *value = result.getIncomingValueForBlock(latch);
          !loop.isLoopInvariant(value)) {
        // A new variable for an index would have no closed form.
        if (!value->getType()->isFPOrFPVectorTy() &&
            phiThatTakes(value, *loop.getHeader(), latch) == nullptr)
          return std::nullopt;
        test->results.push_back(&result);
      }
    return test;
  }

private:
  std::optional<TopTest> asTestOfCounter(llvm::Value &condition, bool goesOnIfTrue) {
    auto *comparison = llvm::dyn_cast<llvm::ICmpInst>(&condition);
    if (comparison == nullptr || !comparison->getOperand(0)->getType()->isIntegerTy())
      return std::nullopt;
    const CmpInst::Predicate goesOn =
        goesOnIfTrue ? comparison->getPredicate() : comparison->getInversePredicate();
    for (const unsigned side : {0, 1})
      for (PHINode &phi : loop.getHeader()->phis())
        if (llvm::Value *bound = comparison->getOperand(1 - side);
            phi.getType() == bound->getType() && loop.isLoopInvariant(bound) &&
            evolution.getSCEV(phi.getIncomingValueForBlock(latch)) ==
                evolution.getSCEV(comparison->getOperand(side)))
          return TopTest{&phi, side == 0 ? goesOn : CmpInst::getSwappedPredicate(goesOn), bound};
    return std::nullopt;
  }

  const llvm::SCEV *startOf(const TopTest &test) {
    return evolution.getSCEV(test.counter->getIncomingValueForBlock(loop.getLoopPreheader()));
  }

  bool holdsAtEntry(const TopTest &test, CmpInst::Predicate predicate) {
    return evolution.isLoopEntryGuardedByCond(&loop, predicate, startOf(test),
                                              evolution.getSCEV(test.bound));
  }

  /// A counter that starts below its bound, and rises by a divisor of the distance, is below the
  /// bound until it equals it. Returns whether `!=` has so become `<`.
  bool orderEquation(TopTest &test) {
    const auto *counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(test.counter));
    if (test.predicate != CmpInst::ICMP_NE || counter == nullptr || counter->getLoop() != &loop)
      return false;
    const auto *step = llvm::dyn_cast<llvm::SCEVConstant>(counter->getStepRecurrence(evolution));
    const llvm::SCEV *distance =
        evolution.getMinusSCEV(evolution.getSCEV(test.bound), startOf(test));
    if (step == nullptr || step->getAPInt().isNegative() || !step->getAPInt().isPowerOf2() ||
        evolution.getMinTrailingZeros(distance) < step->getAPInt().logBase2())
      return false;
    for (const CmpInst::Predicate below : {CmpInst::ICMP_SLT, CmpInst::ICMP_ULT})
      if (holdsAtEntry(test, below)) {
        test.predicate = below;
        return true;
      }
    // What an unrolled loop leaves over is known not to be 0 only from a promise.
    test.needsBound = startOf(test)->isZero();
    if (test.needsBound)
      test.predicate = CmpInst::ICMP_ULT;
    return test.needsBound;
  }

  const llvm::Loop &loop;
  llvm::ScalarEvolution &evolution;
  BasicBlock *latch;
};

/// The prover has to show that this is not reached.
void refuseIfZero(llvm::Value *bound, llvm::Instruction &before) {
  llvm::IRBuilder<> builder(&before);
  builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
      builder.CreateIsNull(bound), before.getIterator(), /*Unreachable=*/false));
  llvm::Value *text = builder.CreateGlobalString("a loop that ends only when its counter wraps");
  builder.CreateCall(before.getModule()->getOrInsertFunction("__gpuproof_unsupported",
                                                             builder.getInt32Ty(), text->getType()),
                     text);
}

void moveTestToTop(const TopTest &test) {
  BasicBlock *header = test.counter->getParent();
  BasicBlock *body = header->splitBasicBlock(header->getFirstNonPHIIt());
  BasicBlock *latch = test.backEdge->getParent();
  for (PHINode *result : test.results) {
    llvm::Value *last = result->getIncomingValueForBlock(latch);
    PHINode *carrier = phiThatTakes(last, *header, latch);
    if (carrier == nullptr) {
      carrier = PHINode::Create(last->getType(), 2, "", header->begin());
      for (BasicBlock *from : test.counter->blocks())
        carrier->addIncoming(from == latch ? last : llvm::PoisonValue::get(last->getType()), from);
    }
    result->setIncomingValueForBlock(latch, carrier);
  }
  test.exit->replacePhiUsesWith(latch, header);

  header->getTerminator()->eraseFromParent();
  llvm::IRBuilder<> builder(header);
  builder.SetCurrentDebugLocation(test.backEdge->getDebugLoc());
  builder.CreateCondBr(builder.CreateICmp(test.predicate, test.counter, test.bound), body,
                       test.exit);
  llvm::ReplaceInstWithInst(test.backEdge, llvm::BranchInst::Create(header));
}

} // namespace

void undoRotation(llvm::Function &function) {
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  for (llvm::Loop *loop : loops.getLoopsInPreorder()) {
    if (loop->getHeader()->phis().empty())
      continue;
    for (PHINode &phi : llvm::make_early_inc_range(loop->getHeader()->phis()))
      narrowCounter(phi);
    if (loop->getLoopPreheader() == nullptr)
      llvm::InsertPreheaderForLoop(loop, &dominators, &loops, nullptr, false);
  }
  // So that only the phis of its exits see what a loop computes.
  for (llvm::Loop *loop : loops)
    llvm::formLCSSARecursively(*loop, dominators, &loops, nullptr);

  std::vector<TopTest> tests;
  {
    const llvm::TargetLibraryInfoImpl noLibrary(function.getParent()->getTargetTriple());
    llvm::TargetLibraryInfo library(noLibrary);
    llvm::AssumptionCache assumptions(function);
    llvm::ScalarEvolution evolution(function, library, assumptions, dominators, loops);
    for (const llvm::Loop *loop : loops.getLoopsInPreorder())
      if (std::optional<TopTest> test = RotationAnalysis(*loop, evolution).run())
        tests.push_back(std::move(*test));
  }
  for (const TopTest &test : tests)
    if (test.needsBound)
      refuseIfZero(test.bound, *test.preheader->getTerminator());
  llvm::for_each(tests, moveTestToTop);
}

} // namespace gpuproof::frontend
