// Follows calls within a budget, and says what those that are not followed may do.
#include "host/interpret/Interpreter.h"
#include "host/models/Models.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::host {
namespace {

using Cause = ir::Loss::Cause;

/// For a function that launches nothing, beyond what each of its instructions is given.
constexpr uint64_t MaxStepsOfPlainCall = 60'000;
constexpr uint64_t StepsForEachInstruction = 16;
/// Once so many have gone into calls that were given up, the others get a small share.
constexpr uint64_t MaxWastedSteps = 600'000;
constexpr uint64_t SmallShare = 16;
constexpr size_t MaxCallDepth = 1'200;
constexpr unsigned MaxRecursionDepth = 40;

unsigned widthOfResult(const Invocation &invocation) {
  return std::max(invocation.result.width, 1U);
}

} // namespace

Term Interpreter::call(const op::Call &call) {
  Invocation invocation{.arguments = call.arguments,
                        .result = call.result,
                        .resultBytes = call.resultBytes,
                        .module = &frame().function.unit->module};
  for (const Argument &argument : call.arguments)
    invocation.values.push_back(operand(argument.value));
  if (call.resultAddress)
    invocation.resultAddress = operand(*call.resultAddress);
  const llvm::SaveAndRestore handler(frame().handler, call.handler);
  const llvm::SaveAndRestore open(openHandlers, openHandlers + (call.handler ? 1 : 0));
  return invoke(operand(call.callee), invocation);
}

Term Interpreter::forEachTarget(Term callee, unsigned width,
                                llvm::function_ref<Term(std::optional<Entity>)> visit) {
  const Node &node = terms[callee];
  if (terms.constantOf(callee) == 0U)
    memory.state = {};
  if (!memory.state.isReachable)
    return terms.constant(width, 0);
  if (node.opcode == Opcode::Select && node.holdsAddress) {
    State other = memory.state;
    memory.assume(node.operands[0]);
    const Term ifTrue = forEachTarget(node.operands[1], width, visit);
    std::swap(memory.state, other);
    memory.assume(terms.negation(node.operands[0]));
    const Term ifFalse = forEachTarget(node.operands[2], width, visit);
    const Term result = !other.isReachable ? ifFalse
                        : !memory.state.isReachable
                            ? ifTrue
                            : terms.select(node.operands[0], ifTrue, ifFalse);
    memory.join(other);
    return result;
  }
  const Region *region =
      node.opcode == Opcode::Address ? &regions[static_cast<RegionId>(node.payload)] : nullptr;
  const bool isKnown = region != nullptr && region->kind == Region::Kind::Function;
  if (!isKnown) {
    memory.escape(callee);
    ++valuesHandedOut;
    hasUnknownCallees = true;
  }
  const Term result = visit(isKnown ? std::optional(region->entity) : std::nullopt);
  if (terms.widthOf(result) == width)
    return result;
  if (width != 1)
    memory.escape(result);
  return terms.lost(width, Cause::UnreadCode);
}

Term Interpreter::invoke(Term callee, const Invocation &invocation) {
  return forEachTarget(callee, widthOfResult(invocation), [&](std::optional<Entity> function) {
    if (function)
      return callKnown(*function, invocation);
    const std::optional<Term> cause = terms.lostIn(callee);
    return callUnknown(invocation, Reach::Named,
                       cause ? terms.about(*cause).site
                             : LossSite{Cause::IndirectCall, terms.here});
  });
}

Term Interpreter::callKnown(Entity function, const Invocation &invocation) {
  const LibraryFunction *library = function->library();
  std::optional<Term> result;
  if (library != nullptr) {
    if (library->mayThrow && !function->code())
      mayRaise();
    result = callByModel(*this, function, invocation);
  }
  if (!result && function->code() != nullptr) {
    const size_t exposed = memory.exposedFunctions.size();
    const size_t handedOut = valuesHandedOut;
    result = followWithinBudget(function, invocation);
    if (result && valuesHandedOut == handedOut && keepsKernelsToItself(function, invocation))
      forgetExposedKernels(exposed);
  }
  if (result)
    return *result;

  if (function->code() != nullptr) {
    const LossSite site{Cause::LongCall, terms.here, function->identifier};
    calledLater.push_back(function);
    ++valuesHandedOut;
    noteChecks(invocation, site);
    return callUnknown(invocation, exposeGlobalsOf(function) ? Reach::Named : Reach::Escaped, site);
  }
  if (library != nullptr) {
    if (mayCheckArguments(*library))
      noteChecks(invocation, {Cause::LibraryCall, terms.here, function->identifier});
    // No part of the standard library launches a kernel, and `cudaFunc*` only looks at one.
    if (const llvm::StringRef name = library->name;
        !name.starts_with("std::") && !name.starts_with("cudaFunc") &&
        !name.starts_with("cudaOccupancy") && !name.starts_with("operator"))
      handOut(invocation);
    const Term lost = callByLibrary(*this, function, invocation);
    if (library->mayThrow)
      mayRaise();
    return lost;
  }
  const LossSite site{Cause::UndefinedFunction, terms.here, function->identifier,
                      function.unit->path};
  hasUnknownCallees = true;
  noteChecks(invocation, site);
  return callUnknown(invocation, Reach::Named, site);
}

/// As a function does that remembers the attributes of each kernel in a static map. It launches
/// nothing, and has no result, argument or variable through which its caller could get one back.
bool Interpreter::keepsKernelsToItself(Entity function, const Invocation &invocation) {
  const auto isKernel = [&](Term value) {
    const std::optional<RegionId> region = memory.regionOf(value);
    return region && regions[*region].kind == Region::Kind::Function &&
           regions[*region].entity->is(Function::Kind::Kernel);
  };
  const auto isOwn = [&](Entity variable) {
    return variable->linkage != Symbol::Linkage::External &&
           llvm::all_of(context.graph.usersOf(variable),
                        [&](Entity user) { return user == function; });
  };
  return llvm::any_of(invocation.values, isKernel) &&
         llvm::all_of(invocation.values,
                      [&](Term value) { return isKernel(value) || terms.widthOf(value) < 64; }) &&
         invocation.result.width < 64 && !invocation.resultAddress &&
         llvm::all_of(context.graph.effectsOf(function).changed, isOwn);
}

void Interpreter::forgetExposedKernels(size_t first) {
  auto &exposed = memory.exposedFunctions;
  first = std::min(first, exposed.size());
  exposed.erase(std::remove_if(exposed.begin() + static_cast<ptrdiff_t>(first), exposed.end(),
                               [&](const auto &each) {
                                 return regions[each.first].entity->is(Function::Kind::Kernel);
                               }),
                exposed.end());
  notedFunctions = std::min(notedFunctions, first);
}

/// Counts the arguments that may be or lead to a kernel, which text cannot.
void Interpreter::handOut(const Invocation &invocation) {
  for (const auto [index, value] : llvm::enumerate(invocation.values)) {
    const bool isText = index < invocation.arguments.size() &&
                        invocation.arguments[index].passing == Argument::Passing::Scalar &&
                        invocation.arguments[index].target == Argument::Target::Constant &&
                        invocation.arguments[index].targetBytes == 1;
    if (terms.widthOf(value) == 64 && !terms.constantOf(value) && !isText)
      ++valuesHandedOut;
  }
}

/// The callee may refuse some of the stated values that it is given.
void Interpreter::noteChecks(const Invocation &invocation, const LossSite &site) {
  for (const Term argument : invocation.values)
    for (const Term value : terms[argument].holdsAddress ? memory.scalarsBehind(argument)
                                                         : llvm::SmallVector<Term>{argument})
      for (const Term unknown : terms.unknownsOf(value))
        if (Unknown &about = terms.about(unknown);
            about.origin == Unknown::Origin::Stated && !about.isOfLoop && !about.isOfAllocator) {
          about.mayBeChecked = true;
          about.site = site;
        }
}

std::optional<Term> Interpreter::followWithinBudget(Entity function, const Invocation &invocation) {
  const Code *code = function->code();
  const bool mayLaunch = context.graph.mayLaunch(function);
  const unsigned depth = activeCalls.lookup(function);
  std::optional<Term> result;
  uint64_t budget = (mayLaunch ? 10 * MaxStepsOfPlainCall : MaxStepsOfPlainCall) +
                    (StepsForEachInstruction * context.graph.sizeOf(function));
  if (mayLaunch && depth == 0)
    budget = UINT32_MAX;
  else if (!mayLaunch && context.wastedSteps > MaxWastedSteps)
    budget /= SmallShare;
  const auto fits = [&](llvm::DenseSet<const Code *> &failed) {
    const bool hasFullBudget = steps + budget <= stepLimit;
    const uint64_t before = steps;
    if (!failed.contains(code) &&
        !attempt(budget, [&] { result = follow(function, invocation); }) && hasFullBudget) {
      failed.insert(code);
      context.wastedSteps += steps - before;
    }
    return result.has_value();
  };
  // A recursion that does not end is given up as a whole, at its second call.
  if (depth > MaxRecursionDepth)
    context.endless.insert(code);
  if (depth > 1 && context.endless.contains(code))
    throw GiveUp();
  if (depth > 1)
    return follow(function, invocation);
  if (frames.size() > MaxCallDepth || (mayLaunch && isOverBudget))
    return std::nullopt;
  if (depth == 1) {
    fits(context.endless);
  } else if (isHasty || !fits(context.costly)) {
    // Even with no loop unrolled, it is seen what a function leaves alone.
    const llvm::SaveAndRestore hasty(isHasty, true);
    if (steps < stepLimit)
      fits(context.tooLong);
  }
  return result;
}

Term Interpreter::follow(Entity function, const Invocation &invocation) {
  const Code &code = *function->code();
  Frame own{.function = function,
            .code = code,
            .invocation = invocation,
            .result = invocation.resultAddress ? *invocation.resultAddress
                                               : memory.add({Region::Kind::Local}),
            .registers = std::vector<Term>(code.instructions.size()),
            .slots = std::vector<std::optional<Term>>(code.slots.size())};
  Waiting waiting;
  const auto end = static_cast<Label>(code.instructions.size());
  {
    const llvm::SaveAndRestore here(terms.here);
    frames.push_back(&own);
    ++activeCalls[function];
    const llvm::scope_exit leave([&] {
      frames.pop_back();
      --activeCalls[function];
    });
    execute(Label{0}, end, waiting);
  }

  const unsigned width = widthOfResult(invocation);
  const Term result = memory.state.isReachable && invocation.result.width != 0
                          ? memory.load(own.result, width)
                          : terms.constant(width, 0);
  if (!invocation.resultAddress)
    own.slots.emplace_back(own.result);
  for (const std::optional<Term> &address : own.slots)
    if (const auto region = address ? memory.regionOf(*address) : std::nullopt) {
      regions[*region].isDead = true;
      memory.state.regions.erase(*region);
    }
  if (!waiting.empty() && !frames.empty()) {
    State returned = std::exchange(memory.state, {});
    for (const State &state : llvm::reverse(waiting.begin()->second))
      memory.join(state);
    raise();
    memory.state = std::move(returned);
  }
  return result;
}

Term Interpreter::callUnknown(const Invocation &invocation, Reach reach, const LossSite &site) {
  handOut(invocation);
  for (const Term value : invocation.values)
    memory.escape(value);
  if (invocation.resultAddress)
    memory.escape(*invocation.resultAddress);
  noteEscapedFunctions();
  memory.clobber(hasUnknownCallbacks ? Reach::Named : reach, site);
  mayRaise();
  return terms.lost(widthOfResult(invocation), site);
}

void Interpreter::runUnknownLibrary(const LossSite &site) {
  noteEscapedFunctions();
  memory.clobber(hasUnknownCallbacks ? Reach::Named : Reach::Escaped, site);
}

void Interpreter::callLater(Term function) {
  for (const RegionId target : memory.targetsOf(function))
    if (regions[target].kind == Region::Kind::Function)
      calledLater.push_back(regions[target].entity);
}

LossSite Interpreter::outermostLibraryCall() const {
  LossSite site{Cause::LibraryCall, terms.here};
  for (const Frame *open : llvm::reverse(frames)) {
    site.position = open->position;
    if (open->function->library() == nullptr)
      break;
    site.subject = open->function->identifier;
  }
  return site;
}

bool Interpreter::exposeGlobalsOf(Entity function) {
  const CallGraph::Effects &effects = context.graph.effectsOf(function);
  steps += effects.changed.size() + effects.read.size();
  for (const Entity variable : effects.changed)
    memory.escape(addressOf(variable));
  for (const Entity variable : effects.read)
    memory.escapeContents(addressOf(variable));
  return effects.callsUnknownCode;
}

/// From now on a library may call them, which can do no more than write the globals that they use.
void Interpreter::noteEscapedFunctions() {
  auto &exposed = memory.exposedFunctions;
  if (notedFunctions >= exposed.size() || !memory.state.isReachable)
    return;
  // The globals may lead back to the function.
  llvm::SmallSetVector<std::pair<RegionId, Exposure>, 4> found;
  for (size_t done = 0;; ++done) {
    found.insert_range(llvm::drop_begin(exposed, notedFunctions));
    exposed.resize(notedFunctions);
    if (done == found.size())
      break;
    if (const Entity function = regions[found[done].first].entity;
        found[done].second == Exposure::Escaped && !function->is(Function::Kind::Kernel))
      hasUnknownCallbacks |= exposeGlobalsOf(function);
  }
  llvm::append_range(exposed, found);
  notedFunctions = exposed.size();
}

} // namespace gpuproof::host
