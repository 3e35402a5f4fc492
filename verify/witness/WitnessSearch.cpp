#include "verify/witness/WitnessSearch.h"

#include "ir/Element.h"
#include "ir/Evaluate.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::verify {
namespace {

using smt::Integer;
using smt::Term;

struct Filling {
  interpreter::Fill fill;
  double floatArgument;
};
constexpr std::array Fillings = {
    Filling{interpreter::Fill::Zeros, 0}, Filling{interpreter::Fill::Ascending, 2},
    Filling{interpreter::Fill::Small, 0.75}, Filling{interpreter::Fill::Ones, 1},
    Filling{interpreter::Fill::Wide, -37.5}};

uint64_t bitsOf(Integer value, unsigned width) {
  return static_cast<uint64_t>(smt::floorModulo(value, smt::twoTo(width)));
}

interpreter::Triple evaluate(const smt::Model &model, const prover::PerAxis<Term> &terms) {
  return {bitsOf(model.evaluate(terms[0]), 64), bitsOf(model.evaluate(terms[1]), 64),
          bitsOf(model.evaluate(terms[2]), 64)};
}

/// What to make small, in order of how much it eases reading the witness.
smt::Terms goalsFor(const prover::ObligationBuilder &builder, Term formula) {
  const prover::Trace &trace = builder.trace;
  const prover::Launch &launch = trace.launch;
  smt::Terms goals;
  for (const auto &axes :
       {launch.gridSize, launch.clusterSize, launch.blockSize, launch.globalOffset})
    llvm::append_range(goals, llvm::reverse(axes));
  llvm::append_range(goals, launch.arguments);
  smt::Terms cells;
  smt::Subterms().visit(formula, [&](Term term) {
    if (term.is(smt::Kind::Apply) && trace.contents.contains(term->symbol))
      cells.push_back(term);
  });
  llvm::append_range(goals, builder.solver.environment.atMost(Limit::ShrunkCells, cells));
  for (const prover::RolledLoop &loop : trace.loops)
    goals.append({loop.iteration, loop.otherIteration});
  for (const auto &axes :
       {launch.self.block, launch.other.block, launch.self.thread, launch.other.thread})
    llvm::append_range(goals, llvm::reverse(axes));
  llvm::erase_if(
      goals, [&](Term goal) { return goal.is(smt::Kind::Constant) || !contains(formula, goal); });
  return goals;
}

/// What the model has memory hold later on is a fair guess at what it held at launch.
std::vector<interpreter::Cell> cellsOf(const ir::Kernel &kernel, const prover::Trace &trace,
                                       const smt::Model &model) {
  std::vector<interpreter::Cell> cells;
  for (bool atLaunch : {true, false})
    for (auto [application, value] : model.assignments()) {
      auto found = trace.contents.find(application->symbol);
      if (found == trace.contents.end() || found->second.isAtLaunch != atLaunch)
        continue;
      const prover::Contents &contents = found->second;
      interpreter::Cell cell{contents.object, static_cast<int64_t>(application[0]->value),
                             contents.bytes, bitsOf(value, contents.bytes * 8)};
      const ir::SourceType *type = ir::scalarAt(kernel, cell.object, cell.offset);
      ir::Space space = kernel.objects[cell.object].space;
      bool isInput = (atLaunch && space != ir::Space::Private) || space == ir::Space::Global;
      if (isInput && (type == nullptr || type->kind != ir::SourceType::Kind::Float) &&
          llvm::none_of(cells, [&](const interpreter::Cell &other) {
            return other.object == cell.object && other.offset == cell.offset;
          }))
        cells.push_back(cell);
    }
  return cells;
}

/// The floats that preconditions equate with arguments, which the prover's models leave open.
llvm::DenseMap<ir::ParameterId, uint64_t> requiredFloats(const ir::Kernel &kernel) {
  llvm::SetVector<ir::ValueId> slice;
  for (ir::ValueId id : kernel.values.ids())
    if (kernel[id].opcode == ir::Opcode::Require || kernel[id].opcode == ir::Opcode::Assume)
      slice.insert(id);
  llvm::DenseMap<ir::ParameterId, uint64_t> floats;
  for (size_t done = 0; done < slice.size(); ++done) {
    const ir::Instruction &test = kernel[slice[done]];
    slice.insert_range(test.operands);
    if (test.detail != ir::Detail(ir::MathFunction::Equal))
      continue;
    for (size_t side : {0, 1})
      if (const ir::Instruction &value = kernel[test.operands[1 - side]];
          kernel[test.operands[side]].has<ir::ParameterId>() &&
          value.opcode == ir::Opcode::Constant)
        floats[kernel[test.operands[side]].as<ir::ParameterId>()] = value.as<ir::Bits>().value;
  }
  return floats;
}

/// None if the fault depends on data that steers nothing, as that of two plain writes does.
std::vector<ir::ObjectId> objectsToWatch(const ir::Kernel &kernel,
                                         const prover::ProofObligation &obligation) {
  const auto isPlainWrite = [](const prover::Event *event) {
    return event != nullptr && accessAs<prover::PlainAccess>(*event) != nullptr &&
           accessOf(*event).writes;
  };
  if (obligation.check == ir::Check::Uninitialised ||
      (isPlainWrite(obligation.event) && isPlainWrite(obligation.otherEvent)))
    return {};
  if (const auto *access = obligation.event->as<prover::Access>())
    return {access->object};
  const auto all = kernel.objects.ids();
  return {all.begin(), all.end()};
}

/// Runs the models of one candidate counterexample.
class Replayer {
public:
  Replayer(const ir::Kernel &kernel, prover::ObligationBuilder &builder,
           const prover::ProofObligation &obligation, interpreter::Options options,
           WitnessBudget budget)
      : kernel(kernel), builder(builder), obligation(obligation), options(std::move(options)),
        mayRunLong(budget == WitnessBudget::Exhaustive) {}

  /// Each filling in turn, and each with the two threads in either order.
  bool tryModel(smt::Model model) {
    // A model leaves out what is 0, and of the other addresses that says nothing.
    for (const Term address : testedAddresses)
      model.assign(address, model.evaluate(address));
    interpreter::Scenario scenario = scenarioOf(kernel, builder.trace, model, obligation.pairing);
    // Only a run of the whole launch shows that nobody writes an element.
    if (obligation.event->as<prover::Extent>() != nullptr)
      scenario.focus.clear();
    for (const Filling &filling : Fillings) {
      if (environment.exceeds(Limit::UnfinishedRuns, unfinishedRuns + 1))
        break;
      fillIn(kernel, filling.fill, filling.floatArgument, scenario);
      if (tryScenario(scenario) || (hasAtomics && tryInterleaved(scenario)))
        return true;
      std::ranges::reverse(scenario.focus);
    }
    return false;
  }

  SearchResult result;
  /// Those that the fault rests on.
  smt::Terms testedAddresses;

private:
  /// What atomics return depends on how the threads take turns.
  bool tryInterleaved(interpreter::Scenario scenario) {
    scenario.interleaves = true;
    return unfinishedRuns == 0 && tryScenario(std::move(scenario));
  }

  bool isFoundIn(const interpreter::Outcome &outcome) const {
    return llvm::any_of(outcome.faults, options.isWanted);
  }

  interpreter::Outcome run(const interpreter::Scenario &scenario, Limit steps) const {
    return replay(kernel, scenario, options, steps, builder.solver);
  }

  /// A run that is too long is sliced, and only then given more steps.
  bool tryScenario(interpreter::Scenario scenario) {
    Limit steps = Limit::ShortRunSteps;
    interpreter::Outcome outcome = run(scenario, steps);
    if (outcome.ranOutOfSteps() && !isFoundIn(outcome) && !watched.empty()) {
      interpreter::Scenario sliced = scenario;
      sliced.watched = watched;
      if (interpreter::Outcome shorter = run(sliced, steps);
          isFoundIn(shorter) || (shorter.ranOutOfSteps() && outcome.faults.empty())) {
        scenario = std::move(sliced);
        outcome = std::move(shorter);
      }
    }
    if (outcome.faults.empty() && outcome.ranOutOfSteps() && std::exchange(mayRunLong, false)) {
      steps = Limit::LongRunSteps;
      outcome = run(scenario, steps);
    }
    if (outcome.ranOutOfSteps()) {
      ++unfinishedRuns;
      environment.record(steps);
    }
    result.foundWanted = isFoundIn(outcome);
    if (result.foundWanted)
      result.evidence.clear();
    for (interpreter::Fault &fault : outcome.faults)
      result.evidence.push_back({std::move(fault), scenario});
    if (!result.obstacle)
      result.obstacle = outcome.obstacle;
    if (!result.obstacle && !result.foundWanted && !outcome.faults.empty())
      result.obstacle = {interpreter::Obstacle::Cause::OtherFault};
    return result.foundWanted;
  }

  const ir::Kernel &kernel;
  prover::ObligationBuilder &builder;
  const prover::ProofObligation &obligation;
  interpreter::Options options;
  smt::Environment &environment = builder.solver.environment;
  std::vector<ir::ObjectId> watched = objectsToWatch(kernel, obligation);
  /// It may do so once.
  bool mayRunLong;
  bool hasAtomics = llvm::any_of(kernel.values, [](const ir::Instruction &instruction) {
    return instruction.opcode == ir::Opcode::Atomic;
  });
  unsigned unfinishedRuns = 0;
};

} // namespace

interpreter::Scenario scenarioOf(const ir::Kernel &kernel, const prover::Trace &trace,
                                 const smt::Model &model, std::optional<prover::Pairing> pairing) {
  const prover::Launch &launch = trace.launch;
  interpreter::Scenario scenario;
  scenario.blockSize = evaluate(model, launch.blockSize);
  scenario.gridSize = evaluate(model, launch.gridSize);
  scenario.globalOffset = evaluate(model, launch.globalOffset);
  scenario.dimensions = static_cast<unsigned>(model.evaluate(launch.dimensions));
  scenario.clusterSize = evaluate(model, launch.clusterSize);
  scenario.subGroupSize = static_cast<unsigned>(model.evaluate(launch.subGroupSize));
  for (ir::ParameterId id : kernel.parameters.ids())
    scenario.arguments.add(
        bitsOf(model.evaluate(launch.arguments[id]), kernel.parameters[id].width));
  for (ir::ObjectId object : kernel.objects.ids())
    if (Term address = trace.addresses[object];
        address && model.assignments().contains(address) && model.evaluate(address) == 0)
      scenario.nullArguments.push_back(object);
  scenario.cells = cellsOf(kernel, trace, model);
  interpreter::ThreadName first{evaluate(model, launch.self.block),
                                evaluate(model, launch.self.thread)};
  scenario.focus = {first};
  if (pairing)
    scenario.focus.push_back({pairing == prover::Pairing::BetweenBlocks
                                  ? evaluate(model, launch.other.block)
                                  : first.block,
                              evaluate(model, launch.other.thread)});
  return scenario;
}

void fillIn(const ir::Kernel &kernel, interpreter::Fill fill, double floatArgument,
            interpreter::Scenario &scenario) {
  scenario.fill = fill;
  const llvm::DenseMap<ir::ParameterId, uint64_t> required = requiredFloats(kernel);
  for (ir::ParameterId id : kernel.parameters.ids())
    if (const ir::Parameter &parameter = kernel.parameters[id];
        parameter.kind == ir::SourceType::Kind::Float)
      scenario.arguments[id] =
          required.lookup_or(id, ir::encodeFloat(floatArgument, parameter.width));
}

interpreter::Outcome replay(const ir::Kernel &kernel, const interpreter::Scenario &scenario,
                            interpreter::Options options, Limit steps, smt::Solver &solver) {
  solver.checkDeadline();
  Statistics &statistics = solver.environment.statistics;
  const Stopwatch stopwatch(statistics.replaySeconds);
  options.steps = solver.environment.limits[steps];
  interpreter::Outcome outcome = interpreter::run(kernel, scenario, options);
  ++statistics.replays;
  statistics.replaySteps += outcome.steps;
  return outcome;
}

SearchResult searchForWitness(const ir::Kernel &kernel, prover::ObligationBuilder &builder,
                              const prover::ProofObligation &obligation,
                              const prover::Counterexample &candidate, interpreter::Options options,
                              SearchEffort effort) {
  smt::Solver &solver = builder.solver;
  llvm::SaveAndRestore low(solver.effort, std::min(solver.effort, smt::Solver::Effort::Low));
  const bool isExhaustive = effort.budget == WitnessBudget::Exhaustive;
  Replayer search(kernel, builder, obligation, std::move(options), effort.budget);
  smt::TermPool &pool = candidate.formula.pool();
  smt::ModelSteering steering{solver, candidate.formula,
                              candidate.answer.isSatisfied() ? candidate.answer.model
                                                             : std::nullopt};
  const Term &formula = steering.formula;
  const std::optional<smt::Model> &model = steering.model;

  // The candidate holds only the assumptions that bear on it, but a run has to meet them all.
  steering.prefer(builder.assumptions());
  // Null pointers and negative indices make poor witnesses, and large numbers make long runs.
  smt::Terms plausible;
  smt::Subterms().visit(formula, [&](Term term) {
    if (term.is(smt::Kind::Apply) && builder.trace.contents.contains(term->symbol))
      plausible.push_back(atLeast(term[0], 0));
    else if (llvm::is_contained(builder.trace.addresses, term))
      plausible.push_back(atLeast(search.testedAddresses.emplace_back(term), 1));
  });
  steering.prefer(pool.all(plausible));
  Term unbounded = formula;
  smt::Terms goals = goalsFor(builder, formula);
  for (Integer bound : {3, 70, 5000}) {
    smt::Terms small;
    for (Term goal : goals)
      if (!goal.has(prover::tag::Thread | prover::tag::Other) || goal->range.high > 1024)
        small.push_back(within(goal, {-bound, std::max<Integer>(goal->range.low, 0) + bound}));
    if (steering.prefer(pool.all(small)))
      break;
  }
  if (!model) {
    // With no model of the fault, any run that is allowed is worth a try.
    if (candidate.answer.model && search.tryModel(*candidate.answer.model))
      return search.result;
    if (smt::Answer any = solver.check(builder.setting(obligation.pairing)); any.isSatisfied())
      search.tryModel(*any.model);
    return search.result;
  }

  bool isFound = search.tryModel(*model);
  if (isFound ? effort.wantsSmallest : isExhaustive) {
    SearchResult first = search.result;
    if (!search.tryModel(solver.shrink(formula, *model, goals)) && isFound)
      return first;
  }
  if (search.result.foundWanted || !isExhaustive)
    return search.result;

  // The smallest run may divide by zero, or skip the loop that makes two stored values differ.
  steering.formula = unbounded;
  for (Term argument : builder.trace.launch.arguments)
    steering.prefer(atLeast(argument, 2));
  if (!search.tryModel(solver.shrink(formula, *model, goalsFor(builder, formula))) &&
      candidate.answer.isSatisfied())
    search.tryModel(*candidate.answer.model);
  return search.result;
}

interpreter::Scenario smallestScenario(const ir::Kernel &kernel, const prover::Domain &domain) {
  auto smallest = [](smt::Interval range) { return std::clamp<Integer>(0, range.low, range.high); };
  interpreter::Scenario scenario;
  interpreter::ThreadName last;
  for (size_t axis = 0; axis < 3; ++axis) {
    scenario.blockSize[axis] = bitsOf(prover::modestBlockSize(domain, axis), 64);
    scenario.gridSize[axis] = bitsOf(domain.gridSize[axis].low, 64);
    scenario.clusterSize[axis] = bitsOf(domain.clusterSize[axis].low, 64);
    scenario.globalOffset[axis] = bitsOf(domain.globalOffset[axis].low, 64);
    last.thread[axis] = scenario.blockSize[axis] - 1;
    last.block[axis] = scenario.gridSize[axis] - 1;
  }
  scenario.dimensions = static_cast<unsigned>(domain.dimensions.high);
  for (ir::ParameterId id : kernel.parameters.ids())
    scenario.arguments.add(bitsOf(smallest(domain.arguments[id]), kernel.parameters[id].width));
  scenario.subGroupSize =
      1U << std::clamp<Integer>(5, domain.subGroupBits.low, domain.subGroupBits.high);
  scenario.fill = interpreter::Fill::Small;
  scenario.focus = {interpreter::ThreadName()};
  if (last != interpreter::ThreadName())
    scenario.focus.push_back(last);
  return scenario;
}

} // namespace gpuproof::verify
