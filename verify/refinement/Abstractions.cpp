#include "verify/refinement/Abstractions.h"

#include "prover/lemmas/Lemmas.h"
#include "prover/trace/Printer.h"
#include "verify/findings/Suppressions.h"

namespace gpuproof::verify {

prover::ObligationBuilder *Abstractions::build(Abstraction abstraction) {
  assert((closedForms || abstraction == Abstraction::ClosedForms) && "built out of order");
  switch (abstraction) {
  case Abstraction::ClosedForms:
    return closedForms ? &closedForms->builder
                       : adopt(closedForms, encode(prover::Precision::Quick));
  case Abstraction::ExploredRanges: {
    if (!task.environment.limits[Switch::StateExploration] || closedForms->trace->loops.empty() ||
        facts.isRelevant.privateObjects().none())
      return nullptr;
    const auto explored = explore(facts, task.environment.limits[Limit::ExplorationSteps]);
    if (!explored)
      task.environment.record(Limit::ExplorationSteps);
    return explored ? adopt(latest, encode(prover::Precision::Quick, &*explored)) : nullptr;
  }
  case Abstraction::Invariants:
    return inferInvariants(closedForms->builder) ? &closedForms->builder : nullptr;
  case Abstraction::Unrolling: {
    const prover::Trace &rolled = *closedForms->trace;
    std::unique_ptr<prover::Trace> trace =
        rolled.canBeRefined ? encode(prover::Precision::Thorough) : nullptr;
    if (!trace || (trace->events.size() == rolled.events.size() &&
                   trace->loops.size() == rolled.loops.size()))
      return nullptr;
    prover::ObligationBuilder *builder = adopt(latest, std::move(trace));
    inferInvariants(*builder);
    return builder;
  }
  }
  llvm_unreachable("every abstraction is handled");
}

prover::ObligationBuilder *Abstractions::adopt(std::optional<Encoding> &place,
                                               std::unique_ptr<prover::Trace> trace) {
  if (!trace)
    return nullptr;
  prover::ObligationBuilder &builder = place.emplace(std::move(trace), solver).builder;

  relateInputs(facts.kernel, builder);
  relateAtomicCounters(facts, builder, used.atomicCounters);
  return &builder;
}

/// Nothing is known of what threads load from each other unless races are ruled out.
analysis::ObjectSet Abstractions::racyObjects() const {
  return task.query.checks.has(ir::Check::Race) ? objectsWithAllowedRaces(facts)
                                                : facts.pointsTo.written();
}

/// The encoder is optimistic about how threads are ordered and about the sources of shuffles. So
/// this encodes again, with less optimism, until the trace bears out what it took for granted.
std::unique_ptr<prover::Trace> Abstractions::encode(prover::Precision precision,
                                                    const analysis::Exploration *explored) {
  prover::EncodingOptions options{.precision = precision,
                                  .areBlocksOrdered = !task.query.checks.onlyWithinBlocks,
                                  .lockStep = task.query.checks.warpSize.has_value(),
                                  .explored = explored,
                                  .ignoresWrapping = arithmetic == Arithmetic::Unbounded};
  while (true) {
    options.racy = racyObjects();
    options.ordering = ordering;
    std::unique_ptr<prover::Trace> trace =
        prover::encode(pool, facts, task.domain, options, solver);
    wrapping = trace->takenToWrap;
    if (!wrapping.empty())
      return nullptr;
    prover::ObligationBuilder builder(*trace, solver);
    if (!closedForms && reviseOrdering(facts, builder, ordering))
      continue;
    const std::vector<ir::ValueId> unproved = findUnprovedShuffles(builder);
    if (unproved.empty()) {
      if (llvm::raw_ostream *out = task.options.traceLog)
        print(*trace, facts.kernel, *out);
      return trace;
    }
    options.unprovedShuffles.insert_range(unproved);
  }
}

} // namespace gpuproof::verify
