// Runs the statements of host code.
#include "frontend/host/Evaluator.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::frontend::host {
namespace {

using namespace clang;

constexpr unsigned MaxUnrolledRounds = 33;
constexpr uint64_t MaxUnrolledSteps = 500'000;
/// For a loop that launches nothing, such as one that rounds up to a power of two.
constexpr uint64_t MaxUnrolledPlainSteps = 2'000;
constexpr unsigned MaxWidenings = 16;

} // namespace

void Evaluator::execute(const Stmt *statement) {
  if (statement == nullptr ||
      (!memory.state.isReachable &&
       !isa<CompoundStmt, LabelStmt, SwitchCase, AttributedStmt>(statement)))
    return;
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  step();
  const size_t locals = frame().locals.size();
  const size_t destructible = frame().destructible.size();
  dispatch(*statement);
  if (isa<DeclStmt, LabelStmt, SwitchCase>(statement))
    return;
  runDestructors(destructible);
  frame().destructible.resize(destructible);
  for (const Term address : llvm::drop_begin(frame().locals, locals))
    memory.release(address);
  frame().locals.resize(locals);
}

void Evaluator::dispatch(const Stmt &statement) {
  if (const char *directive = callGraph.parallelDirectiveOf(frame().function, statement);
      directive != nullptr && directive != openDirective) {
    // Any number of threads run it, and what they assign may be private to them.
    const llvm::SaveAndRestore open(openDirective, directive);
    executeLoop({statement, nullptr, nullptr, nullptr, &statement, nullptr, false, true});
  } else if (const auto *expression = dyn_cast<Expr>(&statement)) {
    evaluate(expression);
  } else if (const auto *block = dyn_cast<CompoundStmt>(&statement)) {
    if (callGraph.hasUnparsedCode(frame().function))
      return executeUnparsed(*block);
    for (const Stmt *inner : block->body())
      execute(inner);
  } else if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
    for (const Decl *decl : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl))
        declare(*variable);
  } else if (const auto *choice = dyn_cast<IfStmt>(&statement);
             choice != nullptr && !choice->isConsteval()) {
    execute(choice->getInit());
    execute(choice->getConditionVariableDeclStmt());
    branch(
        test(choice->getCond()), [&] { execute(choice->getThen()); },
        [&] { execute(choice->getElse()); });
  } else if (const auto *cases = dyn_cast<SwitchStmt>(&statement)) {
    executeSwitch(*cases);
  } else if (const auto *counted = dyn_cast<ForStmt>(&statement)) {
    execute(counted->getInit());
    executeLoop({statement, counted->getConditionVariableDeclStmt(), counted->getCond(), nullptr,
                 counted->getBody(), counted->getInc()});
  } else if (const auto *range = dyn_cast<CXXForRangeStmt>(&statement)) {
    for (const Stmt *part : std::initializer_list<const Stmt *>{
             range->getInit(), range->getRangeStmt(), range->getBeginStmt(), range->getEndStmt()})
      execute(part);
    executeLoop({statement, nullptr, range->getCond(), range->getLoopVarStmt(), range->getBody(),
                 range->getInc()});
  } else if (const auto *loop = dyn_cast<WhileStmt>(&statement)) {
    executeLoop({statement, loop->getConditionVariableDeclStmt(), loop->getCond(), nullptr,
                 loop->getBody(), nullptr});
  } else if (const auto *repeated = dyn_cast<DoStmt>(&statement)) {
    executeLoop(
        {statement, nullptr, repeated->getCond(), nullptr, repeated->getBody(), nullptr, true});
  } else if (const auto *exit = dyn_cast<ReturnStmt>(&statement)) {
    if (exit->getRetValue() != nullptr)
      initialize(frame().result, frame().function->getReturnType(), exit->getRetValue());
    jumpTo(frame().returned);
  } else if (isa<BreakStmt>(statement)) {
    jumpTo(frame().broken);
  } else if (isa<ContinueStmt>(statement)) {
    jumpTo(frame().continued);
  } else if (const auto *jump = dyn_cast<GotoStmt>(&statement)) {
    // A path that is left waiting, as after a jump backwards, makes the function give up.
    if (frame().passedLabels.contains(jump->getLabel()->getStmt()))
      throw GiveUp();
    jumpTo(frame().labels[jump->getLabel()->getStmt()]);
  } else if (isa<LabelStmt, SwitchCase>(statement)) {
    execute(passLabel(statement));
  } else if (const auto *attributed = dyn_cast<AttributedStmt>(&statement)) {
    execute(attributed->getSubStmt());
  } else if (const auto *guarded = dyn_cast<CXXTryStmt>(&statement)) {
    executeTry(*guarded);
  } else if (!isa<NullStmt>(statement)) {
    skip(statement);
  }
}

const Stmt *Evaluator::passLabel(const Stmt &statement) {
  memory.join(std::exchange(frame().labels[&statement], {}));
  frame().passedLabels.insert(&statement);
  const auto *label = dyn_cast<LabelStmt>(&statement);
  return label != nullptr ? label->getSubStmt() : cast<SwitchCase>(statement).getSubStmt();
}

void Evaluator::declare(const VarDecl &variable) {
  const QualType type = variable.getType();
  if (variable.isInvalidDecl())
    throw GiveUp();
  if (variable.hasGlobalStorage()) {
    if (variable.hasInit() && !variable.hasConstantInitialization())
      skip(*variable.getInit());
    return;
  }
  if (type->isReferenceType()) {
    const Term referent = evaluate(variable.getInit());
    frame().variables[&variable] = referent;
  } else {
    const Term address = addLocal(variable.getNameAsString());
    frame().variables[&variable] = address;
    if (variable.hasInit())
      initialize(address, type, variable.getInit());
    noteDestructor(address, type);
    if (const auto *cleanup = variable.getAttr<CleanupAttr>()) {
      memory.escape(addressOf(*cleanup->getFunctionDecl()));
      frame().destructible.push_back(address);
    }
    if (const auto region = memory.regionOf(address))
      regions[*region].isConstant = type.isConstQualified() && callGraph.neverChanges(variable);
  }
  if (const auto *decomposition = dyn_cast<DecompositionDecl>(&variable))
    for (const BindingDecl *binding : decomposition->bindings())
      if (const VarDecl *holder = binding->getHoldingVar())
        declare(*holder);
}

void Evaluator::branch(Term condition, llvm::function_ref<void()> ifTrue,
                       llvm::function_ref<void()> ifFalse) {
  if (const auto bit = terms.constantOf(condition))
    return *bit != 0 ? ifTrue() : ifFalse();
  State other = memory.state;
  memory.assume(condition);
  ifTrue();
  std::swap(memory.state, other);
  memory.assume(terms.negation(condition));
  ifFalse();
  std::swap(memory.state, other);
  memory.join(std::move(other));
}

void Evaluator::jumpTo(State &target) {
  runDestructors(0);
  memory.join(std::move(target));
  target = std::exchange(memory.state,
                         {.globals = memory.state.globals, .foreign = memory.state.foreign});
}

void Evaluator::executeSwitch(const SwitchStmt &statement) {
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  const Term value = evaluate(statement.getCond());
  if (!widthOf(statement.getCond()->getType()))
    throw GiveUp();
  const llvm::SaveAndRestore outer(frame().broken, State());
  const State entry = memory.state;
  const auto waitAt = [&](State &target, llvm::ArrayRef<Term> conditions) {
    memory.state = entry;
    for (const Term condition : conditions)
      memory.assume(condition);
    jumpTo(target);
  };
  const bool isSigned = statement.getCond()->getType()->isSignedIntegerOrEnumerationType();
  const auto constantOf = [&](const Expr *bound) {
    return terms.constantLike(value,
                              bound->EvaluateKnownConstInt(ast).extOrTrunc(64).getZExtValue());
  };
  std::vector<Term> noCase;
  const SwitchCase *otherwise = nullptr;
  for (const SwitchCase *label = statement.getSwitchCaseList(); label != nullptr;
       label = label->getNextSwitchCase()) {
    const auto *range = dyn_cast<CaseStmt>(label);
    if (range == nullptr) {
      otherwise = label;
      continue;
    }
    const Term low = constantOf(range->getLHS());
    const Term matches =
        range->getRHS() == nullptr
            ? terms.equal(value, low)
            : terms.all({terms.atMost(low, value, isSigned),
                         terms.atMost(value, constantOf(range->getRHS()), isSigned)});
    waitAt(frame().labels[label], matches);
    noCase.push_back(terms.negation(matches));
  }
  waitAt(otherwise != nullptr ? frame().labels[otherwise] : frame().broken, noCase);
  execute(statement.getBody());
  memory.join(std::move(frame().broken));
}

void Evaluator::mayThrow() {
  if (thrown.empty())
    return;
  const Term throws = terms.unknown(1);
  State goesOn = memory.state;
  memory.assume(throws);
  for (const Frame &open : frames)
    for (const Term object : open.destructible)
      memory.escape(object);
  memory.clobber();
  jumpTo(thrown.back());
  memory.state = std::move(goesOn);
  memory.assume(terms.negation(throws));
}

void Evaluator::executeTry(const CXXTryStmt &statement) {
  thrown.emplace_back();
  execute(statement.getTryBlock());
  State caught = std::move(thrown.back());
  thrown.pop_back();
  std::swap(memory.state, caught);
  mayThrow();
  for (unsigned index = 0; index < statement.getNumHandlers(); ++index) {
    const auto handle = [&] {
      // What was caught before is no longer there.
      frame().variables.erase(statement.getHandler(index)->getExceptionDecl());
      execute(statement.getHandler(index)->getHandlerBlock());
      jumpTo(caught);
    };
    branch(index + 1 == statement.getNumHandlers() ? terms.truth(true) : terms.unknown(1), handle,
           [] {});
  }
  memory.join(std::move(caught));
}

void Evaluator::executeLoop(const Loop &loop) {
  const llvm::SaveAndRestore outerBroken(frame().broken, State());
  const llvm::SaveAndRestore outerContinued(frame().continued, State());
  const bool isOnce = loop.testsLast && loop.condition->getIntegerConstantExpr(ast) == 0;
  if (isOnce)
    return unroll(loop);
  if (!isOverBudget && !loop.stopsAnyTime && !tooLong.contains(&loop.whole) &&
      attempt(callGraph.mayLaunch(loop.whole) ? MaxUnrolledSteps : MaxUnrolledPlainSteps,
              [&] { unroll(loop); }))
    return;
  summarise(loop);
}

/// Adds the paths that leave the loop to `left`. Returns whether its test was a constant.
bool Evaluator::runRound(const Loop &loop, State &left) {
  bool isDecided = true;
  const auto leaveUnlessTestHolds = [&] {
    if (loop.condition == nullptr || !memory.state.isReachable)
      return;
    execute(loop.variable);
    const Term goesOn = test(loop.condition);
    isDecided = terms.constantOf(goesOn).has_value();
    branch(goesOn, [] {}, [&] { jumpTo(left); });
  };
  const auto labels = frame().passedLabels;
  const size_t destructible = frame().destructible.size();
  if (loop.stopsAnyTime)
    branch(terms.unknown(1), [] {}, [&] { jumpTo(left); });
  if (!loop.testsLast)
    leaveUnlessTestHolds();
  execute(loop.element);
  execute(loop.body);
  memory.join(std::exchange(frame().continued, {}));
  runDestructors(destructible);
  execute(loop.step);
  if (loop.testsLast)
    leaveUnlessTestHolds();
  frame().passedLabels = labels;
  return isDecided;
}

void Evaluator::unroll(const Loop &loop) {
  for (unsigned round = 0; memory.state.isReachable; ++round) {
    if (round == MaxUnrolledRounds)
      tooLong.insert(&loop.whole);
    if (round == MaxUnrolledRounds || !runRound(loop, frame().broken))
      throw GiveUp();
  }
  memory.join(std::move(frame().broken));
}

/// Runs one round that stands for all: whatever a round changes is unknown at its start.
void Evaluator::summarise(const Loop &loop) {
  State head = memory.state;
  LoopUnknowns unknowns;
  const Frame before = frame();
  const std::vector<State> thrownBefore = thrown;
  const size_t launchesBefore = launches.size();
  for (unsigned round = 0;; ++round) {
    if (round == MaxWidenings)
      throw GiveUp();
    runRound(loop, frame().broken);
    if (!memory.widen(head, unknowns))
      break;
    memory.state = head;
    frame() = before;
    thrown = thrownBefore;
    launches.resize(launchesBefore);
  }
  // The head does not stand for a path that jumps into the loop.
  for (const auto &[label, waiting] : before.labels)
    if (waiting.isReachable && !frame().labels[label].isReachable)
      throw GiveUp();
  memory.state.isReachable = false;
  memory.join(std::move(frame().broken));
}

void Evaluator::noteDestructor(Term address, QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record != nullptr && record->hasDefinition() && !record->hasTrivialDestructor() &&
      !isPlainContainer(type))
    frame().destructible.push_back(address);
}

void Evaluator::runDestructors(size_t first) {
  if (frame().destructible.size() <= first || !memory.state.isReachable)
    return;
  for (const Term object : llvm::drop_begin(frame().destructible, first))
    memory.escape(object);
  memory.clobber();
}

} // namespace gpuproof::frontend::host
