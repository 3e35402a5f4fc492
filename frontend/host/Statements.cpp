// Imports statements.
#include "frontend/host/FunctionImporter.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::frontend {

using namespace clang;
using host::Label;
using host::Register;

namespace {

constexpr unsigned MaxStatementDepth = 1'000;

bool holdsStatement(const Stmt *code, llvm::function_ref<bool(const Stmt &)> isWanted) {
  return code != nullptr && !isa<LambdaExpr>(code) &&
         (isWanted(*code) || llvm::any_of(code->children(), [&](const Stmt *child) {
            return holdsStatement(child, isWanted);
          }));
}

} // namespace

void FunctionImporter::runCleanups(llvm::ArrayRef<Cleanup> pending) {
  // The list may grow while they are emitted.
  for (const Cleanup &cleanup : std::vector(pending.rbegin(), pending.rend())) {
    const Register address = b.addressOf(cleanup.slot);
    if (cleanup.function != nullptr)
      call(b.addressOf(module.symbolOf(cleanup.function)), {pointerArgument(address)});
    else if (!cleanup.isDoubtful)
      destroy(address, cleanup.type);
    else if (const auto destructor = b.code.slots[cleanup.slot].destructor)
      callLibrary("a destructor",
                  {pointerArgument(address), pointerArgument(b.addressOf(*destructor))});
  }
}

void FunctionImporter::jumpTo(const std::optional<JumpTarget> &target) {
  if (!target)
    throw Unreadable();
  runCleanups(llvm::ArrayRef(cleanups).drop_front(std::min(target->cleanups, cleanups.size())));
  b.jump(target->label);
}

void FunctionImporter::inScope(const Stmt &statement, llvm::function_ref<void()> work) {
  const llvm::SaveAndRestore inner(scope, &statement);
  const size_t outer = cleanups.size();
  work();
  runCleanups(llvm::ArrayRef(cleanups).drop_front(outer));
  cleanups.resize(outer);
}

void FunctionImporter::execute(const Stmt *statement) {
  if (statement == nullptr)
    return;
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  if (depth > MaxStatementDepth)
    throw Unreadable();
  if (!isa<CompoundStmt>(statement) && function != nullptr && !function->isImplicit())
    b.position = module.positionOf(statement->getBeginLoc());
  if (isa<DeclStmt, LabelStmt, SwitchCase>(statement))
    return dispatch(*statement);
  inScope(*statement, [&] {
    const llvm::SaveAndRestore open(openDirective);
    if (!isParallel(*statement))
      return dispatch(*statement);
    // Any number of threads run it, and what they assign may be private to them.
    b.loop([&](Label exit) {
      b.branch(b.lost(1), exit, /*isLoopTest=*/true);
      inScope(*statement, [&] { dispatch(*statement); });
    });
  });
}

/// Clang ignores OpenMP's directives here, so they are looked for in the text.
bool FunctionImporter::isParallel(const Stmt &statement) {
  if (!hasParallelCode || statement.getBeginLoc().isInvalid())
    return false;
  const SourceManager &sources = ast.getSourceManager();
  const auto [file, offset] = sources.getDecomposedExpansionLoc(statement.getBeginLoc());
  StringRef before = sources.getBufferData(file).take_front(offset);
  before = before.substr(before.find_last_of(";{}") + 1);
  const size_t start = std::min(before.rfind("omp parallel"), before.rfind("omp task"));
  return start != StringRef::npos &&
         std::exchange(openDirective, before.substr(start).begin()) != before.substr(start).begin();
}

void FunctionImporter::dispatch(const Stmt &statement) {
  if (const auto *expression = dyn_cast<Expr>(&statement)) {
    withCleanups([&] { evaluate(expression); });
  } else if (const auto *block = dyn_cast<CompoundStmt>(&statement)) {
    const std::vector<const Stmt *> statements(block->body_begin(), block->body_end());
    executeBlock(*block, statements);
  } else if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
    for (const Decl *decl : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl))
        declare(*variable);
  } else if (const auto *choice = dyn_cast<IfStmt>(&statement)) {
    executeIf(*choice);
  } else if (const auto *cases = dyn_cast<SwitchStmt>(&statement)) {
    executeSwitch(*cases);
  } else if (const auto *counted = dyn_cast<ForStmt>(&statement)) {
    execute(counted->getInit());
    executeLoop(statement, {counted->getConditionVariableDeclStmt(), counted->getCond(), nullptr,
                            counted->getBody(), counted->getInc()});
  } else if (const auto *range = dyn_cast<CXXForRangeStmt>(&statement)) {
    if (range->getCond() == nullptr)
      throw Unreadable();
    for (const Stmt *part : std::initializer_list<const Stmt *>{
             range->getInit(), range->getRangeStmt(), range->getBeginStmt(), range->getEndStmt()})
      execute(part);
    executeLoop(statement, {nullptr, range->getCond(), range->getLoopVarStmt(), range->getBody(),
                            range->getInc()});
  } else if (const auto *loop = dyn_cast<WhileStmt>(&statement)) {
    executeLoop(statement, {loop->getConditionVariableDeclStmt(), loop->getCond(), nullptr,
                            loop->getBody(), nullptr});
  } else if (const auto *repeated = dyn_cast<DoStmt>(&statement)) {
    executeLoop(statement,
                {nullptr, repeated->getCond(), nullptr, repeated->getBody(), nullptr, true});
  } else if (const auto *exit = dyn_cast<ReturnStmt>(&statement)) {
    executeReturn(*exit);
  } else if (isa<BreakStmt, ContinueStmt>(statement)) {
    jumpTo(isa<BreakStmt>(statement) ? onBreak : onContinue);
  } else if (const auto *jump = dyn_cast<GotoStmt>(&statement)) {
    executeGoto(*jump);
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

/// What follows a label that a later `goto` comes back to is the body of a loop.
void FunctionImporter::executeBlock(const CompoundStmt &block,
                                    llvm::ArrayRef<const Stmt *> statements) {
  if (hasUnparsedCode)
    return executeUnparsed(block, statements);
  for (; !statements.empty(); statements = statements.drop_front()) {
    const auto *label = dyn_cast<LabelStmt>(statements.front());
    const auto comesBack = [&](const Stmt *later) {
      return holdsStatement(later, [&](const Stmt &each) {
        return isa<GotoStmt>(each) && cast<GotoStmt>(each).getLabel()->getStmt() == label;
      });
    };
    if (label == nullptr || loopsByLabel.contains(label) || llvm::none_of(statements, comesBack)) {
      execute(statements.front());
      continue;
    }
    b.place(labelOf(*label));
    return b.loop([&](Label exit) {
      const JumpTarget again = loopsByLabel[label] = {b.makeLabel(), cleanups.size()};
      inScope(block, [&] { executeBlock(block, statements); });
      b.jump(exit);
      b.place(again.label);
    });
  }
}

Label FunctionImporter::labelOf(const Stmt &statement) {
  const auto [entry, isNew] = labels.try_emplace(&statement);
  return isNew ? entry->second = b.makeLabel() : entry->second;
}

const Stmt *FunctionImporter::passLabel(const Stmt &statement) {
  if (!loopsByLabel.contains(&statement))
    b.place(labelOf(statement));
  const auto *label = dyn_cast<LabelStmt>(&statement);
  return label != nullptr ? label->getSubStmt() : cast<SwitchCase>(statement).getSubStmt();
}

void FunctionImporter::executeGoto(const GotoStmt &statement) {
  const LabelStmt *label = statement.getLabel()->getStmt();
  if (label == nullptr)
    throw Unreadable();
  if (const auto loop = loopsByLabel.find(label); loop != loopsByLabel.end())
    return jumpTo(loop->second);
  const auto *left = llvm::find_if(llvm::ArrayRef(cleanups), [&](const Cleanup &cleanup) {
    return !holdsStatement(cleanup.scope, [&](const Stmt &each) { return &each == label; });
  });
  jumpTo(JumpTarget{labelOf(*label), static_cast<size_t>(left - cleanups.data())});
}

void FunctionImporter::executeReturn(const ReturnStmt &statement) {
  const VarDecl *named = statement.getNRVOCandidate();
  const Expr *value = statement.getRetValue();
  if (value != nullptr && (named == nullptr || !named->isNRVOVariable()))
    withCleanups([&] {
      if (value->getType()->isVoidType())
        evaluate(value);
      else
        initialize(b.emit(host::op::ResultAddress(), ir::PointerWidth), function->getReturnType(),
                   value);
    });
  jumpTo(onReturn);
}

void FunctionImporter::declare(const VarDecl &variable) {
  const QualType type = variable.getType();
  if (variable.isInvalidDecl())
    throw Unreadable();
  if (variable.hasGlobalStorage())
    return declareStatic(variable);
  // The compilers build such a variable in the place of the result.
  if (variable.isNRVOVariable()) {
    const Register result = b.emit(host::op::ResultAddress(), ir::PointerWidth);
    variables[&variable] = {result};
    if (variable.hasInit())
      withCleanups([&] { initialize(result, type, variable.getInit()); });
    return;
  }
  if (const VariableArrayType *array = ast.getAsVariableArrayType(type))
    skip(*array->getSizeExpr());
  const host::SlotId slot = b.addSlot(variable.getNameAsString(), sizeOf(ast, type));
  variables[&variable] = {slot, type->isReferenceType()};
  if (variable.hasInit()) {
    const Register address = b.addressOf(slot);
    withCleanups([&] { initialize(address, type, variable.getInit()); });
    if (isImmutable(ast, type))
      b.emit(host::op::Freeze{address});
  }
  if (!type->isReferenceType())
    noteCleanup(cleanups, slot, type);
  if (const auto *cleanup = variable.getAttr<CleanupAttr>())
    cleanups.push_back({slot, type, scope, false, cleanup->getFunctionDecl()});
  if (const auto *decomposition = dyn_cast<DecompositionDecl>(&variable))
    for (const BindingDecl *binding : decomposition->bindings())
      if (const VarDecl *holder = binding->getHoldingVar())
        declare(*holder);
}

void FunctionImporter::declareStatic(const VarDecl &variable) {
  if (!variable.isStaticLocal() || variable.hasAttr<CUDASharedAttr>() || module.hasImage(variable))
    return destroyAtExit(variable);
  const Label done = b.makeLabel();
  const Register flag = b.addressOf(module.addFlag(variable));
  b.branch(b.load(flag, 1), done);
  b.store(flag, b.constant(1, 1));
  withCleanups([&] {
    initialize(b.addressOf(module.symbolOf(variable)), variable.getType(), variable.getInit());
  });
  destroyAtExit(variable);
  b.place(done);
}

void FunctionImporter::executeIf(const IfStmt &statement) {
  if (statement.isConsteval())
    return execute(statement.isNegatedConsteval() ? statement.getThen() : statement.getElse());
  const Label otherwise = b.makeLabel();
  const Label end = b.makeLabel();
  if (const std::optional<TokenSpan> broken = brokenConditionOf(statement)) {
    skipTokens(*broken, /*mayJump=*/false);
    b.branch(b.lost(1), otherwise);
  } else {
    execute(statement.getInit());
    execute(statement.getConditionVariableDeclStmt());
    branchOn(statement.getCond(), false, otherwise);
  }
  // A declaration by itself has a scope of its own.
  inScope(statement, [&] { execute(statement.getThen()); });
  b.jump(end);
  b.place(otherwise);
  inScope(statement, [&] { execute(statement.getElse()); });
  b.place(end);
}

void FunctionImporter::executeSwitch(const SwitchStmt &statement) {
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  const host::ScalarType type = scalarTypeOf(ast, statement.getCond()->getType());
  if (type.width == 0)
    throw Unreadable();
  Register value{};
  withCleanups([&] { value = evaluate(statement.getCond()); });
  const JumpTarget end{b.makeLabel(), cleanups.size()};
  const llvm::SaveAndRestore outer(onBreak, std::optional(end));
  const auto constantOf = [&](const Expr *bound) {
    if (bound->isValueDependent() || bound->containsErrors())
      throw Unreadable();
    return b.constant(type.width, bound->EvaluateKnownConstInt(ast).extOrTrunc(64).getZExtValue());
  };
  const ir::Opcode less =
      type.kind == host::ScalarType::Kind::Signed ? ir::Opcode::SLess : ir::Opcode::ULess;
  llvm::SmallVector<const SwitchCase *> cases;
  for (const SwitchCase *each = statement.getSwitchCaseList(); each;
       each = each->getNextSwitchCase())
    cases.push_back(each);
  Label otherwise = end.label;
  for (const SwitchCase *each : llvm::reverse(cases)) {
    const auto *range = dyn_cast<CaseStmt>(each);
    if (range == nullptr)
      otherwise = labelOf(*each);
    else if (range->getRHS() == nullptr)
      b.branch(b.binary(ir::Opcode::Equal, value, constantOf(range->getLHS())), labelOf(*each));
    else
      b.branch(
          b.negation(b.binary(ir::Opcode::Or, b.binary(less, value, constantOf(range->getLHS())),
                              b.binary(less, constantOf(range->getRHS()), value))),
          labelOf(*each));
  }
  b.jump(otherwise);
  execute(statement.getBody());
  b.place(end.label);
}

void FunctionImporter::executeTry(const CXXTryStmt &statement) {
  const Label caught = b.makeLabel();
  const Label end = b.makeLabel();
  {
    const llvm::SaveAndRestore inner(handler, std::optional(host::Handler{caught, b.nextSlot()}));
    execute(statement.getTryBlock());
  }
  b.jump(end);
  b.place(caught);
  for (unsigned index = 0; index < statement.getNumHandlers(); ++index) {
    const CXXCatchStmt &each = *statement.getHandler(index);
    const Label next = b.makeLabel();
    if (const VarDecl *exception = each.getExceptionDecl()) {
      b.branch(b.lost(1, ir::Loss::Cause::LibraryCall), next);
      // What was thrown has escaped.
      variables[exception] = {b.lost(ir::PointerWidth)};
    }
    execute(each.getHandlerBlock());
    b.jump(end);
    b.place(next);
  }
  b.emit(host::op::Throw{handler});
  b.place(end);
}

void FunctionImporter::executeLoop(const Stmt &whole, const LoopParts &parts) {
  const host::PositionId position = b.position = module.positionOf(whole.getBeginLoc());
  const auto emitRound = [&](Label exit) {
    const JumpTarget leave{exit, cleanups.size()};
    const llvm::SaveAndRestore outerBreak(onBreak, std::optional(leave));
    const auto leaveUnlessTestHolds = [&] {
      if (parts.condition == nullptr)
        return;
      b.position = position;
      execute(parts.variable);
      if (const std::optional<TokenSpan> broken = brokenConditionOf(whole)) {
        skipTokens(*broken, /*mayJump=*/false);
        return b.branch(b.lost(1), exit, /*isLoopTest=*/true);
      }
      if (cleanups.size() != leave.cleanups)
        throw Unreadable();
      branchOn(parts.condition, false, exit, /*isLoopTest=*/true);
    };
    if (!parts.testsLast)
      leaveUnlessTestHolds();
    const JumpTarget next{b.makeLabel(), cleanups.size()};
    const llvm::SaveAndRestore outerContinue(onContinue, std::optional(next));
    inScope(whole, [&] {
      execute(parts.element);
      execute(parts.body);
    });
    b.place(next.label);
    execute(parts.step);
    if (parts.testsLast)
      leaveUnlessTestHolds();
  };
  if (parts.testsLast && !parts.condition->containsErrors() &&
      !parts.condition->isValueDependent() && parts.condition->getIntegerConstantExpr(ast) == 0) {
    const JumpTarget end{b.makeLabel(), cleanups.size()};
    const llvm::SaveAndRestore outerBreak(onBreak, std::optional(end));
    const llvm::SaveAndRestore outerContinue(onContinue, std::optional(end));
    execute(parts.body);
    return b.place(end.label);
  }
  b.loop(emitRound);
}

} // namespace gpuproof::frontend
