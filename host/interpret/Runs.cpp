// Starts and ends a run.
#include "host/interpret/Interpreter.h"

namespace gpuproof::host {

Interpreter::Interpreter(ProgramContext &context, Caller caller)
    : Machine(context.world, Memory::start(context.world.terms)), context(context),
      globals(context.program, context.graph, memory, terms,
              caller != Caller::Outside && context.program.isWhole()) {}

RunResult Interpreter::run(ProgramContext &context, Entity function, Caller caller) {
  constexpr uint64_t LeastSteps = 100'000;
  // Half of the steps are kept for the runs that follow.
  for (const bool isOverBudget : {false, true}) {
    Interpreter interpreter(context, caller);
    interpreter.isOverBudget = interpreter.isHasty = isOverBudget;
    interpreter.stepLimit =
        std::max(context.stepsLeft / 2,
                 isOverBudget ? LeastSteps + (16 * function->code()->instructions.size()) : 0);
    const bool isDone =
        interpreter.attempt(interpreter.stepLimit, [&] { interpreter.enter(function, caller); });
    context.stepsLeft -= std::min(context.stepsLeft, interpreter.steps);
    if (isDone)
      return interpreter.finish();
  }
  RunResult result{.hasUnknownCallees = true};
  result.escaped.insert_range(context.graph.usesOf(function));
  return result;
}

/// Functions that the initial value of a variable points to may be called by whoever can name it.
void Interpreter::exposeTables(Caller caller) {
  for (const Entity table : context.graph.tables())
    if (const Term address = addressOf(table);
        caller == Caller::Outside && table->linkage == Symbol::Linkage::External)
      memory.escapeContents(address);
}

Invocation Interpreter::unknownArguments(Entity function, Caller caller) {
  const auto origin = caller == Caller::Program ? Unknown::Origin::Lost : Unknown::Origin::Open;
  const LossSite site{ir::Loss::Cause::UnknownCaller, &function.position(), function->identifier};
  Invocation invocation{.resultAddress = memory.add({Region::Kind::Local})};
  for (const ScalarType &type : function->code()->parameters)
    invocation.values.push_back(
        type.width != 0 ? terms.unknown(type.width, origin, site)
                        : memory.add({Region::Kind::Local}, terms.unknown(64, origin, site)));
  for (const Instruction &instruction : function->code()->instructions)
    if (const auto *parameter = std::get_if<op::Parameter>(&instruction.operation)) {
      const Term value = invocation.values[parameter->index];
      const std::optional<RegionId> object = memory.regionOf(value);
      (object ? regions[*object].name : terms.about(value).name) = parameter->name;
    }
  return invocation;
}

void Interpreter::enter(Entity function, Caller caller) {
  terms.here = &function.position();
  exposeTables(caller);
  if (caller != Caller::System) {
    memory.clobber(Reach::Named,
                   {ir::Loss::Cause::UnknownCaller, &function.position(), function->identifier});
    for (const EpochKind kind : {EpochKind::Given, EpochKind::Foreign})
      memory.state.epochs[static_cast<size_t>(kind)] = terms.unknown(64, Unknown::Origin::Open);
  }
  if (caller == Caller::System) {
    for (const Unit *unit : context.program.units())
      for (const SymbolId initializer : unit->module.initializers)
        invoke(addressOf({unit, initializer}), {});
  } else {
    // A constant is the same whenever it was initialised, as far as it rests on other constants.
    for (const Entity used : context.graph.constantsUsedBy(function))
      invoke(addressOf({used.unit, used->variable()->initializer.value_or(SymbolId())}), {});
  }
  const Invocation invocation = unknownArguments(function, caller);
  if (!memory.state.isReachable)
    return;
  follow(function, invocation);
  if (memory.state.isReachable && caller != Caller::System)
    memory.escape(invocation.resultAddress.value_or(Term()));
}

RunResult Interpreter::finish() {
  RunResult result{
      .exported = exported, .hasUnknownCallees = hasUnknownCallees, .editsLaunches = editsLaunches};
  result.escaped.insert_range(calledLater);
  for (const auto &[region, exposure] : memory.exposedFunctions)
    (exposure == Exposure::Escaped ? result.escaped : result.stored).insert(regions[region].entity);
  for (auto &[kernel, launch] : launches)
    context.log[kernel].launches.push_back(std::move(launch));
  return result;
}

Interpreter::Checkpoint Interpreter::checkpoint() const {
  return {launches.size(), memory.exposedFunctions.size(), calledLater.size(), hasUnknownCallees};
}

void Interpreter::rollBack(const Checkpoint &point) {
  launches.erase(launches.begin() + static_cast<ptrdiff_t>(point.launches), launches.end());
  // A global is initialised only once, so what it stores is not noted again.
  auto &exposed = memory.exposedFunctions;
  exposed.erase(std::remove_if(exposed.begin() + static_cast<ptrdiff_t>(point.exposedFunctions),
                               exposed.end(),
                               [](const auto &each) { return each.second == Exposure::Escaped; }),
                exposed.end());
  notedFunctions = std::min(notedFunctions, point.exposedFunctions);
  calledLater.resize(point.calledLater);
  hasUnknownCallees = point.hasUnknownCallees;
}

} // namespace gpuproof::host
