// Follows the calls of host code, within a budget.
#include "frontend/host/Evaluator.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::frontend::host {
namespace {

using namespace clang;

// A step is one statement or expression.
constexpr uint64_t MaxStepsOfFile = 6'000'000;
constexpr uint64_t MaxStepsOfEntry = 2'000'000;
constexpr uint64_t MaxStepsOfPlainCall = 4'000;
constexpr uint64_t MaxStepsOfFrugalCall = 20'000;
constexpr uint64_t MaxStepsOfFunctionOverBudget = 60'000;
constexpr unsigned MaxCallDepth = 400;

} // namespace

Evaluator::Evaluator(ASTContext &ast, CallGraph &callGraph, HostCode &host)
    : ast(ast), callGraph(callGraph), terms(host.terms), regions(host.regions),
      memory(terms, regions) {}

void Evaluator::step() {
  if (++steps > stepLimit || depth > MaxCallDepth)
    throw GiveUp();
}

bool Evaluator::attempt(uint64_t budget, llvm::function_ref<void()> work) {
  const llvm::SaveAndRestore limit(stepLimit, std::min(stepLimit, steps + budget));
  const State state = memory.state;
  const Frame caller = frame();
  const std::vector<State> thrownBefore = thrown;
  const size_t launchCount = launches.size();
  try {
    work();
    return true;
  } catch (const GiveUp &) {
    memory.state = state;
    frame() = caller;
    thrown = thrownBefore;
    launches.resize(launchCount);
    return false;
  }
}

void Evaluator::start(Function function) {
  escaped.insert(function);
  while (started < escaped.size()) {
    if (Function next = escaped[started++]; !isKernel(next) && callGraph.mayLaunch(next))
      run(next);
    for (const RegionId region : memory.escapedFunctions.takeVector())
      escaped.insert(functionsByRegion[region]);
  }
  if (editsLaunches)
    for (const Launched &each : launches)
      escaped.insert(each.kernel);
}

void Evaluator::run(Function function) {
  const auto enter = [&] {
    if (function->isMain())
      for (const VarDecl *variable : callGraph.globalsAtStart())
        if (!variable->getType()->isReferenceType())
          initializeGlobal(*variable, addressOfGlobal(*variable));
    const Term result = addLocal();
    Call unknown{nullptr, terms.unknown(64), {}, result};
    for (const ParmVarDecl *parameter : function->parameters()) {
      const auto width = widthOf(parameter->getType());
      unknown.operands.push_back({width ? terms.unknown(*width, Unknown::Origin::Caller)
                                        : addLocal({}, Unknown::Origin::Caller),
                                  parameter->getType(), !width});
    }
    follow(function, unknown);
    memory.escape(result);
  };
  for (const bool frugally : {false, true}) {
    if (!callGraph.isReadable(function) || (!frugally && steps > MaxStepsOfFile))
      continue;
    isOverBudget = frugally;
    stepLimit = std::min(steps + MaxStepsOfEntry, 2 * MaxStepsOfFile);
    memory.reset();
    frames = {{function, nullptr, std::nullopt, terms.unknown(64)}};
    if (attempt(MaxStepsOfEntry, enter))
      return;
  }
  escaped.insert_range(callGraph.mentionsOf(function).functions);
}

Evaluator::Operand Evaluator::operandOf(const Expr *argument) {
  const QualType type = argument->getType();
  return {evaluate(argument), type,
          argument->isGLValue() || type->isRecordType() || type->isArrayType()};
}

Term Evaluator::evaluateCall(const CallExpr &expression, std::optional<Term> result) {
  if (const auto *chevrons = dyn_cast<CUDAKernelCallExpr>(&expression)) {
    launchWithChevrons(*chevrons);
    return terms.unknown(64);
  }
  Call made{&expression, std::nullopt, {}, result};
  llvm::ArrayRef<const Expr *> arguments(expression.getArgs(), expression.getNumArgs());
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(expression.getDirectCallee());
  const auto *member = dyn_cast<CXXMemberCallExpr>(&expression);
  const bool isOperator = method != nullptr && isa<CXXOperatorCallExpr>(expression);
  if ((member != nullptr && method == nullptr) ||
      (isOperator && !method->isImplicitObjectMemberFunction())) {
    skip(expression);
    if (result)
      memory.forget(*result);
    return unknownOf(expression.getType());
  }
  if (member != nullptr || isOperator)
    made.self =
        evaluate(isOperator ? arguments.consume_front() : member->getImplicitObjectArgument());
  const Term callee = made.self ? addressOf(*method) : evaluate(expression.getCallee());
  for (const Expr *argument : arguments)
    made.operands.push_back(operandOf(argument));
  if (made.self && method->isVirtual())
    return callUnknown(nullptr, made);
  return callThrough(callee, [&](Function function) {
    return function != nullptr ? call(function, made) : callUnknown(nullptr, made);
  });
}

void Evaluator::callConstructor(const CXXConstructExpr &expression, Term address) {
  const CXXConstructorDecl *constructor = expression.getConstructor();
  const QualType type = expression.getType();
  Call made{&expression, address, {}, std::nullopt};
  for (const Expr *argument : expression.arguments())
    made.operands.push_back(operandOf(argument));
  // An empty class may share its address with other members, and a base its padding.
  const bool isWhole = !constructor->getParent()->isEmpty();
  if (isWhole && expression.requiresZeroInitialization())
    memory.zero(address, bytesOf(type));
  if (constructor->isTrivial()) {
    if (isWhole && !made.operands.empty())
      memory.copy(address, made.operands[0].term, bytesOf(type));
  } else if (type->isArrayType()) {
    callUnknown(representativeOf(constructor), made);
  } else {
    call(representativeOf(constructor), made);
  }
}

/// Calls each function that `callee` may be, and the null function for an unknown one.
Term Evaluator::callThrough(Term callee, llvm::function_ref<Term(Function)> callOne) {
  const Node &node = terms[callee];
  if (node.opcode != Opcode::Select || !node.holdsAddress) {
    if (terms.constantOf(callee) == 0U)
      memory.state.isReachable = false;
    return callOne(node.opcode == Opcode::Address
                       ? functionsByRegion.lookup(static_cast<RegionId>(node.payload))
                       : nullptr);
  }
  std::array<Term, 2> results{};
  branch(
      node.operands[0], [&] { results[0] = callThrough(node.operands[1], callOne); },
      [&] { results[1] = callThrough(node.operands[2], callOne); });
  if (terms.widthOf(results[0]) != terms.widthOf(results[1]))
    throw GiveUp();
  return terms.select(node.operands[0], results[0], results[1]);
}

Term Evaluator::call(Function function, const Call &made) {
  if (!memory.state.isReachable)
    return unknownOf(function->getReturnType());
  if (const auto *method = dyn_cast<CXXMethodDecl>(function);
      method != nullptr && made.self && method->isTrivial() &&
      method->getOverloadedOperator() == OO_Equal) {
    memory.copy(*made.self, made.operands[0].term,
                method->getParent()->isEmpty()
                    ? 0
                    : ast.getTypeInfoDataSizeInChars(made.operands[0].type).Width.getQuantity());
    return *made.self;
  }
  std::optional<Term> result = isOfLibrary(*function) ? callLibrary(function, made) : std::nullopt;
  if (!result && isWorthFollowing(function) && made.operands.size() == function->getNumParams())
    result = followWithinBudget(function, made);
  if (!result && isOfLibrary(*function))
    result = callSelfContained(function, made);
  if (!result)
    result = callUnknown(function, made);
  if (function->isNoReturn())
    memory.state.isReachable = false;
  return *result;
}

bool Evaluator::isWorthFollowing(Function function) const {
  if (!callGraph.isReadable(function) || tooLong.contains(function) ||
      llvm::any_of(llvm::drop_begin(frames),
                   [&](const Frame &open) { return open.function == function; }))
    return false;
  // Their trees leave out the destructors of members, and the arguments that go to the base.
  const auto *constructor = dyn_cast<CXXConstructorDecl>(function);
  if (isa<CXXDestructorDecl>(function) ||
      (constructor != nullptr && constructor->isInheritingConstructor()))
    return false;
  if (callGraph.mayLaunch(function))
    return !isOverBudget;
  if (!isOfLibrary(*function))
    return true;
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  return (method == nullptr || method->getParent()->hasTrivialDestructor()) &&
         (function->isConstexpr() || function->hasAttr<CUDADeviceAttr>());
}

std::optional<Term> Evaluator::followWithinBudget(Function function, const Call &made) {
  std::optional<Term> result;
  bool hasFullBudget = true;
  const auto fits = [&](uint64_t budget) {
    hasFullBudget = steps + budget <= stepLimit;
    return attempt(budget, [&] { result = follow(function, made); });
  };
  const bool mayLaunch = callGraph.mayLaunch(function);
  if (!frugalSteps.contains(function) &&
      (fits(mayLaunch ? MaxStepsOfEntry : MaxStepsOfPlainCall) || !hasFullBudget))
    return result;
  // Even with no loop unrolled, it is seen which globals a function leaves alone.
  const llvm::SaveAndRestore overBudget(isOverBudget, true);
  const uint64_t before = steps;
  if (!mayLaunch && frugalSteps[function] < MaxStepsOfFunctionOverBudget &&
      fits(MaxStepsOfFrugalCall))
    frugalSteps[function] += steps - before;
  else if (hasFullBudget)
    tooLong.insert(function);
  return result;
}

Term Evaluator::follow(Function function, const Call &made) {
  const Term result = made.result ? *made.result : addLocal();
  frames.push_back({function, made.expression, made.self, result});
  const llvm::scope_exit leave([&] { frames.pop_back(); });
  for (const auto [parameter, operand] : llvm::zip(function->parameters(), made.operands)) {
    Term address = operand.term;
    if (!operand.isIndirect && !parameter->getType()->isReferenceType()) {
      address = addLocal(parameter->getNameAsString());
      store(address, operand.term);
    }
    frame().variables[parameter] = address;
  }
  if (isLambdaCallOperator(function))
    bindCaptures(*cast<CXXMethodDecl>(function));
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
    initializeMembers(*constructor);
  execute(function->getBody());
  if (llvm::any_of(frame().labels, [](const auto &entry) { return entry.second.isReachable; }))
    throw GiveUp();
  memory.join(std::move(frame().returned));
  for (const Term address : frame().locals)
    memory.release(address);
  const auto width = widthOf(function->getReturnType());
  return width ? memory.load(result, *width) : terms.unknown(64);
}

void Evaluator::bindCaptures(const CXXMethodDecl &method) {
  const Term closure = frame().self.value_or(terms.unknown(64));
  const CXXRecordDecl *record = method.getParent();
  frame().self.reset();
  for (const auto [capture, field] : llvm::zip(record->captures(), record->fields())) {
    const Term address = addressOfField(closure, *field);
    if (capture.capturesThis())
      frame().self = field->getType()->isPointerType() ? memory.load(address, 64) : address;
    else if (capture.capturesVariable())
      frame().variables[capture.getCapturedVar()] =
          field->getType()->isReferenceType() ? memory.load(address, 64) : address;
  }
}

/// A library may call a lambda or a function object that it is given.
void Evaluator::escapeCallOperators(QualType type) {
  const CXXRecordDecl *record = type->getPointeeOrArrayElementType()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || isOfLibrary(*record))
    return;
  for (const NamedDecl *found : record->lookup(ast.DeclarationNames.getCXXOperatorName(OO_Call))) {
    if (const auto *pattern = dyn_cast<FunctionTemplateDecl>(found))
      for (Function instance : pattern->specializations())
        escaped.insert(representativeOf(instance));
    if (Function function = found->getAsFunction())
      escaped.insert(representativeOf(function));
  }
}

Term Evaluator::callUnknown(Function function, const Call &made) {
  if (function != nullptr)
    memory.escape(addressOf(*function));
  for (const Operand &operand : made.operands) {
    memory.escape(operand.term);
    escapeCallOperators(operand.type);
  }
  for (const std::optional<Term> &address : {made.self, made.result})
    if (address)
      memory.escape(*address);
  memory.clobber();
  mayThrow();
  return made.expression->isGLValue() ? terms.unknown(64) : unknownOf(made.expression->getType());
}

} // namespace gpuproof::frontend::host
