// Each loop is run once on placeholders to find its recurrences. Then it is unrolled, or run once
// more for a symbolic iteration with the solutions in place.
#include "prover/encode/Encoder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::prover {
namespace {

/// No run is longer, and the number keeps every term bounded.
constexpr Interval IterationNumbers{0, twoTo(64)};

} // namespace

struct Encoder::Summary {
  ir::LoopId loop;
  Term iteration;
  /// For each phi in turn, its value, or its offset and then its object.
  std::vector<LoopVariable> variables = {};
  Term continues = {};
  size_t instructions = 0;
};

struct Encoder::Checkpoint {
  size_t events;
  size_t facts;
  size_t visits;
  size_t flowNodes;
  size_t loops;
  size_t assumedFits;
  MemoryModel::State memory;
};

Encoder::Checkpoint Encoder::checkpoint() const {
  return {trace->events.size(), trace->facts.size(),
          trace->visits.size(), trace->dataFlow.size(),
          trace->loops.size(),  trace->assumedNotToWrap.size(),
          memory.state};
}

void Encoder::restore(const Checkpoint &saved) {
  trace->events.erase(trace->events.begin() + static_cast<ptrdiff_t>(saved.events),
                      trace->events.end());
  std::erase_if(trace->releases,
                [&](const auto &release) { return release.first >= saved.events; });
  trace->facts.resize(saved.facts);
  trace->visits.resize(saved.visits);
  trace->dataFlow.truncate(saved.flowNodes);
  trace->loops.resize(saved.loops);
  trace->assumedNotToWrap.resize(saved.assumedFits);
  memory.state = saved.memory;
}

/// The numbers in which a loop carries `value` as the value of `phi`.
Encoder::Values Encoder::components(ir::ValueId phi, const Value &value) {
  if (kernel[phi].width != ir::PointerWidth || facts.pointsTo.targets(phi).empty())
    return {operations.read(value, kernel[phi].width, facts.isSigned[phi] != 0)};
  // An offset is signed arithmetic on the way to an address, so it is assumed to fit.
  Value pointer = operations.asPointer(value);
  return {{pointer.term, Interval::ofBits(ir::PointerWidth, true)}, Value::of(pointer.object)};
}

void Encoder::bindPhis(const Summary &summary,
                       llvm::function_ref<Value(const LoopVariable &)> valueOf) {
  auto variable = summary.variables.begin();
  for (ir::ValueId phi : analysis::phisOf(kernel, kernel.loops[summary.loop].header)) {
    Value value = valueOf(*variable++);
    if (kernel[phi].width == ir::PointerWidth && !facts.pointsTo.targets(phi).empty())
      value.object = valueOf(*variable++).term;
    values[phi] = operations.fromNumber(value, kernel[phi].width);
  }
}

Encoder::Values Encoder::nextValues(const Summary &summary, const Pass &pass) {
  Term known = operations.knowledge();
  Values merged;
  for (const Edge &edge : llvm::reverse(pass.backEdges)) {
    // The test that lets the loop go on is often what shows that its counter did not wrap.
    operations.setKnowledge(edge.known);
    Values along;
    for (ir::ValueId phi : analysis::phisOf(kernel, kernel.loops[summary.loop].header))
      along.append(components(phi, incoming(phi, edge)));
    for (auto [value, otherwise] : llvm::zip(along, merged))
      value = operations.choose(edge.taken, value, otherwise);
    merged = along;
  }
  operations.setKnowledge(known);
  return merged;
}

Encoder::Pass Encoder::runSymbolicIteration(ir::LoopId loop, Term iteration) {
  for (ir::ValueId value : facts.flow.liveOut(loop))
    if (facts.flow.blockOf(value) != kernel.loops[loop].header)
      values[value] = {};
  auto forgetWrittenObjects = [&] {
    for (unsigned object : facts.pointsTo.written(loop).set_bits())
      memory.clobber(ir::ObjectId{object}, iterations);
    memory.synchronise();
  };
  iterations.push_back(iteration);
  allIterations.push_back(iteration);
  forgetWrittenObjects();
  Pass pass = runRegion(loop);
  iterations.pop_back();
  allIterations.pop_back();
  forgetWrittenObjects();
  return pass;
}

Encoder::Summary Encoder::summarise(ir::LoopId loop) {
  std::string name = std::to_string(indexOf(loop));
  Summary summary{loop, pool.variable("k" + name, IterationNumbers, tag::Iteration)};
  for (ir::ValueId phi : analysis::phisOf(kernel, kernel.loops[loop].header)) {
    Values parts = components(phi, values[phi]);
    for (auto [index, part] : llvm::enumerate(parts)) {
      unsigned width = kernel[phi].width;
      Interval range = Interval::ofBits(width, parts.size() > 1 || facts.isSigned[phi] != 0);
      if (index == 1) {
        auto targets = facts.pointsTo.targets(phi);
        range = facts.pointsTo.isPlainAddress(phi)
                    ? Interval{indexOf(targets.front()), indexOf(targets.back())}
                    : Interval{NoObject, static_cast<Integer>(kernel.objects.size())};
      }
      summary.variables.push_back({.placeholder = pool.variable("v" + std::to_string(indexOf(phi)),
                                                                range, tag::Placeholder),
                                   .initial = part.term,
                                   .width = width,
                                   .relevant = facts.isRelevant(phi),
                                   .isEvent = facts.isRelevant.isEvent(phi)});
    }
  }

  Checkpoint saved = checkpoint();
  size_t instructionsBefore = instructionsRun;
  llvm::SaveAndRestore summarising(isSummarising, true);
  bindPhis(summary, [](const LoopVariable &variable) { return Value::of(variable.placeholder); });
  Pass pass = runSymbolicIteration(loop, summary.iteration);
  summary.continues = pass.continues;
  for (LoopVariable &variable : summary.variables)
    variable.next = variable.placeholder;
  for (auto [variable, next] : llvm::zip(summary.variables, nextValues(summary, pass))) {
    Interval range = intersect(next.range, variable.placeholder->range);
    variable.next = next.term;
    variable.nextRange = range.isEmpty() ? variable.placeholder->range : range;
  }
  summary.instructions = instructionsRun - instructionsBefore;
  restore(saved);
  solveRecurrences(summary.variables, summary.iteration);
  for (const LoopVariable &variable : summary.variables)
    Subterms(tag::Unsolved).visit(variable.solution.term, [&](Term part) {
      if (part.is(Kind::Apply) && (part->symbol->tags & tag::Unsolved) != 0)
        trace->approximate({Approximation::LoopVariable, kernel.loops[loop].location},
                           part->symbol);
    });
  return summary;
}

std::optional<unsigned> Encoder::iterationsToUnroll(const Summary &summary) {
  if (summary.continues.isFalse())
    return 1;
  if (isSummarising)
    return std::nullopt;
  auto hasForm = [&](LoopVariable::Form form) {
    return llvm::any_of(summary.variables, [&](const LoopVariable &variable) {
      return variable.relevant && variable.form == form;
    });
  };
  bool isGeometric = hasForm(LoopVariable::Form::SelfContained) ||
                     llvm::any_of(summary.variables, std::mem_fn(&LoopVariable::prefersUnrolling));
  if (!isGeometric && options.precision == Precision::Quick) {
    trace->canBeRefined = true;
    return std::nullopt;
  }
  bool losesValues =
      isGeometric || hasForm(LoopVariable::Form::Opaque) ||
      facts.pointsTo.written(summary.loop).anyCommon(facts.isRelevant.privateObjects());
  std::optional<unsigned> count = unlessTooLarge(
      [&] {
        return boundIterations(
            summary.variables, summary.iteration, summary.continues, operations.context(),
            solver.environment
                .limits[losesValues ? Limit::UnrolledIterations : Limit::UnrolledAffineIterations]);
      },
      std::optional<unsigned>());
  // A summary runs each inner loop twice.
  if (count && (*count - 1) * summary.instructions / 2 > unrollBudget) {
    solver.environment.record(unrollLimit());
    trace->canBeRefined = true;
    return std::nullopt;
  }
  return count;
}

std::optional<Encoder::Edges> Encoder::unroll(ir::LoopId loop, unsigned count) {
  llvm::ArrayRef<ir::ValueId> phis = analysis::phisOf(kernel, kernel.loops[loop].header);
  llvm::ArrayRef<ir::ValueId> liveOut = facts.flow.liveOut(loop);
  Term entryGuard = guard;
  Term entryKnowledge = operations.knowledge();
  struct Departure {
    Term continues;
    Values liveOut;
  };
  std::vector<Departure> departures;
  Origins lastOrigins(liveOut.size());
  Edges exits;

  Term reached = pool.truth(true);
  for (unsigned number = 0; !reached.isFalse(); ++number) {
    guard = entryGuard & reached;
    operations.setKnowledge(entryKnowledge & reached);
    if (operations.context().isContradictory())
      break;
    if (number > count || (number > 0 && unrollBudget == 0))
      break;
    for (ir::ValueId value : liveOut)
      if (!llvm::is_contained(phis, value)) {
        values[value] = {};
        origins[value] = {};
      }
    size_t instructionsBefore = instructionsRun;
    size_t budgetBefore = unrollBudget;
    allIterations.push_back(pool.constant(number));
    Pass pass = runRegion(loop);
    allIterations.pop_back();
    unrollBudget = budgetBefore - std::min(budgetBefore, instructionsRun - instructionsBefore);

    if (!pass.exits.empty()) {
      departures.push_back({pass.continues, Values(llvm::map_range(liveOut, [&](ir::ValueId value) {
                              return values[value];
                            }))});
      const Term isLast = reached & negate(pass.continues);
      for (auto [last, value] : llvm::zip(lastOrigins, liveOut))
        last = mergeFlows({{last, pool.truth(true)}, {origins[value], isLast}});
    }
    for (Edge &edge : pass.exits) {
      auto *same =
          llvm::find_if(exits, [&](Edge &e) { return e.from == edge.from && e.to == edge.to; });
      edge.taken = reached & edge.taken;
      if (same == exits.end())
        exits.push_back(edge);
      else
        same->taken = same->taken | edge.taken;
    }
    reached = reached & pass.continues;
    if (reached.isFalse())
      break;
    for (auto [phi, value] : llvm::zip(phis, merge(pass.backEdges)))
      values[phi] = value;
    recordPhis(pass.backEdges);
  }
  bool isComplete = reached.isFalse() || operations.context().isContradictory();
  guard = entryGuard;
  operations.setKnowledge(entryKnowledge);
  if (!isComplete)
    return std::nullopt;

  for (auto [index, id] : llvm::enumerate(liveOut)) {
    Value value;
    for (const Departure &departure : llvm::reverse(departures))
      if (const Value &here = departure.liveOut[index])
        value = value ? operations.choose(departure.continues, value, here) : here;
    values[id] = value;
    if (!isSummarising)
      origins[id] = lastOrigins[index];
  }
  return exits;
}

void Encoder::addLoopFacts(const RolledLoop &loop) {
  Term k = loop.iteration;
  auto add = [&](Term holds) {
    if (Term fact = implies(loop.entered, holds); !fact.isTrue())
      trace->facts.push_back({fact, Fact::Source::Semantics, loop.entry + 1, &loop});
  };
  // Every earlier iteration continued. These are the instances of that which tend to matter.
  Substitution previous(k, k - 1);
  Term isLater = atLeast(k, 1);
  Substitution first(k, pool.constant(0));
  for (Term condition : conjunctsOf(loop.continues)) {
    add(implies(isLater, previous(condition) & first(condition)));
    Integer slope = condition.is(Kind::NotEqual) ? Polynomial(condition[0]).coefficientOf(k) : 0;
    if (slope == 0)
      continue;
    Term distance = (condition[0] - k * slope - condition->value) * (slope > 0 ? -1 : 1);
    if (!contains(distance, k))
      add(implies(atLeast(distance, 0) & equal(mod(distance, magnitude(slope)), 0),
                  lessOrEqual(k * magnitude(slope), distance)));
  }
  for (const Recurrence &recurrence : loop.recurrences)
    for (size_t back = 1; back <= (recurrence.isEvent ? loop.eventLifetime : 1); ++back) {
      Substitution after(k, k - (back - 1));
      Substitution before(k, k - back);
      add(implies(atLeast(k, back), equal(after(recurrence.current), before(recurrence.next)) &
                                        (back > 1 ? before(loop.continues) : pool.truth(true))));
    }
}

/// The first iteration that does not continue is a function of what the condition mentions.
Term Encoder::lastIterationOf(const RolledLoop &loop) {
  const Term k = loop.iteration;
  Terms arguments = dependenciesOf({loop.continues});
  llvm::erase(arguments, k);
  if (arguments.empty())
    if (const std::optional<Integer> last = constantLastIteration(k, loop.continues))
      return pool.constant(*last);
  // A loop that counts by one up to a size ends there, or at once.
  if (const Term test = loop.continues; test.is(Kind::AtMost) || test.is(Kind::AtLeast)) {
    const Term count = (test[0] - test->value) * (test.is(Kind::AtMost) ? -1 : 1) + k + 1;
    if (count->tags == 0)
      return operations.context().simplify(ite(atLeast(count, 0), count, pool.constant(0)));
  }
  return pool.apply(trace->approximate({Approximation::TripCount, kernel.loops[loop.id].location},
                                       pool.symbol("last_" + k->symbol->name, k->range)),
                    arguments);
}

Encoder::Edges Encoder::roll(const Summary &summary) {
  Term k = summary.iteration;
  if (std::optional<Integer> last =
          isSummarising ? std::nullopt
                        : lastPossibleIteration(summary.variables, k, summary.continues,
                                                operations.knowledge()))
    k = pool.variable(k->symbol->name, {0, *last}, tag::Iteration);
  Substitution bounded(summary.iteration, k);
  RolledLoop &loop = trace->loops.emplace_back(
      RolledLoop{summary.loop, currentLoop, k,
                 pool.variable(k->symbol->name + "'", k->range, tag::Other), guard});
  loop.begin = trace->events.size();
  loop.entry = clock++;
  loop.surelyEnds = k != summary.iteration;
  loop.eventLifetime += llvm::count_if(summary.variables, std::mem_fn(&LoopVariable::isEvent));
  llvm::SaveAndRestore uniform(
      areLoopsUniform,
      areLoopsUniform &&
          !withSolutions(summary.continues, summary.variables).has(tag::Thread | tag::Placeholder));
  currentLoop = &loop;
  bindPhis(summary, [&](const LoopVariable &variable) {
    Term solution = bounded(variable.solution.term);
    if (variable.relevant && variable.placeholder->range.contains(variable.solution.range))
      addFact(within(solution, variable.placeholder->range), Fact::Source::NoWrap);
    return Value{solution, intersect(variable.solution.range, solution->range)};
  });
  const Origins variables = recordLoopEntry(loop);
  Pass pass = runSymbolicIteration(summary.loop, k);
  recordLoopExit(loop, variables, pass);
  currentLoop = loop.parent;
  loop.end = trace->events.size();
  loop.iterationEnd = clock;
  loop.continues = pass.continues;

  loop.last = lastIterationOf(loop);
  Substitution atLast(k, loop.last);
  if (!isSummarising) {
    for (auto [variable, next] : llvm::zip(summary.variables, nextValues(summary, pass)))
      if (variable.relevant && variable.form != LoopVariable::Form::Closed)
        loop.recurrences.push_back(
            {variable.initial, bounded(variable.solution.term), next.term, variable.isEvent});
    addLoopFacts(loop);
    addFact(negate(atLast(loop.continues)), Fact::Source::Semantics);
  }

  for (ir::ValueId id : facts.flow.liveOut(summary.loop))
    if (Value &value = values[id]) {
      value.term = atLast(value.term);
      value.object = value.object ? atLast(value.object) : Term();
    }
  for (Edge &edge : pass.exits)
    edge.taken = atLast(edge.taken);
  return pass.exits;
}

Encoder::Edges Encoder::runLoop(ir::LoopId loop) {
  llvm::ArrayRef<ir::ValueId> phis = analysis::phisOf(kernel, kernel.loops[loop].header);
  Values initial(llvm::map_range(phis, [&](ir::ValueId phi) { return values[phi]; }));
  const Origins initialOrigins(
      llvm::map_range(phis, [&](ir::ValueId phi) { return origins[phi]; }));
  Summary summary = summarise(loop);

  std::optional<Edges> exits;
  if (std::optional<unsigned> count = iterationsToUnroll(summary)) {
    Checkpoint saved = checkpoint();
    for (auto [phi, value] : llvm::zip(phis, initial))
      values[phi] = value;
    exits = unroll(loop, *count);
    if (!exits) {
      restore(saved);
      for (ir::ValueId value : facts.flow.liveOut(loop))
        origins[value] = {};
      for (auto [phi, origin] : llvm::zip(phis, initialOrigins))
        origins[phi] = origin;
    }
  }
  if (!exits)
    exits = roll(summary);
  // What follows a loop is only ever asked about for threads that have left it.
  if (exits->size() == 1)
    exits->front().taken = pool.truth(true);
  for (Edge &edge : *exits)
    edge.known = operations.knowledge() & edge.taken;
  return *exits;
}

} // namespace gpuproof::prover
