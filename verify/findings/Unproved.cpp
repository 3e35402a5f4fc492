#include "verify/findings/Unproved.h"

#include "verify/findings/Faults.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

using result::Unproved;

/// What the prover knows least about among the things that the formula rests on.
Unproved blame(const ir::Kernel &kernel, const prover::Trace &trace, smt::Term formula,
               const std::optional<interpreter::Obstacle> &obstacle) {
  llvm::DenseSet<const smt::Symbol *> symbols;
  smt::Subterms().visit(formula, [&](smt::Term term) {
    if (term.is(smt::Kind::Apply) && !term.isVariable())
      symbols.insert(term->symbol);
  });
  for (const prover::RolledLoop &loop : trace.loops)
    if (!loop.recurrences.empty() &&
        (contains(formula, loop.iteration) || contains(formula, loop.otherIteration) ||
         contains(formula, loop.last)))
      return {.reason = Unproved::Reason::LoopWithoutClosedForm,
              .where = kernel.locations[kernel.loops[loop.id].location].position};
  std::optional<ir::ObjectId> written;
  for (const auto &[symbol, contents] : trace.contents)
    if (!contents.isAtLaunch && symbols.contains(symbol))
      written = std::min(written.value_or(contents.object), contents.object);
  if (written)
    return {.reason = Unproved::Reason::UntrackedStores, .what = kernel.objects[*written].name};
  if (!symbols.empty())
    return {.reason = Unproved::Reason::OpenValues};
  if (!obstacle)
    return {.reason = Unproved::Reason::NoWitness};
  return {.reason = obstacle->cause,
          .where = obstacle->instruction ? std::optional(kernel.positionOf(*obstacle->instruction))
                                         : std::nullopt};
}

} // namespace

result::Finding unprovedFinding(const ir::Kernel &kernel, const prover::Trace &trace,
                                const prover::ProofObligation &obligation,
                                const prover::Counterexample &counterexample,
                                const std::optional<interpreter::Obstacle> &obstacle) {
  const auto *extent = obligation.event->as<prover::Extent>();
  const result::Site primary =
      siteAt(kernel, extent != nullptr ? *kernel.objects[extent->object].covers
                                       : kernel[obligation.event->instruction].location);
  if (!obligation.check)
    return {result::Incompleteness::Unsupported, result::Severity::Warning,
            result::Unmodelled{obligation.event->as<prover::Unmodelled>()->construct}, primary};

  const bool isRace = obligation.check == ir::Check::Race;
  Unproved unproved;
  if (obligation.hazard)
    unproved.reason = *obligation.hazard;
  else if (!counterexample.answer.isSatisfied())
    unproved.reason = Unproved::Reason::SolverGaveUp;
  else if (isRace && llvm::any_of(kernel.values, [](const ir::Instruction &each) {
             return each.opcode == ir::Opcode::Fence;
           }))
    unproved.reason = Unproved::Reason::UntrackedFence;
  else
    unproved = blame(kernel, trace, counterexample.formula, obstacle);
  if (const auto *access = obligation.event->as<prover::Access>();
      access != nullptr && obligation.check != ir::Check::Async &&
      obligation.check != ir::Check::Divergence)
    unproved.object = kernel.objects[access->object].name;
  unproved.isBetweenBlocks = isRace && obligation.pairing == prover::Pairing::BetweenBlocks;

  result::Finding finding{*obligation.check, result::Severity::Warning, unproved, primary};
  if (obligation.otherEvent != nullptr &&
      obligation.otherEvent->instruction != obligation.event->instruction)
    finding.related = {siteAt(kernel, kernel[obligation.otherEvent->instruction].location)};
  return finding;
}

result::Finding sameValueFinding(const ir::Kernel &kernel,
                                 const prover::ProofObligation &obligation) {
  result::Finding finding{
      ir::Check::Race, result::Severity::Note,
      result::SameValue{kernel.objects[obligation.event->as<prover::Access>()->object].name},
      siteAt(kernel, kernel[obligation.event->instruction].location)};
  if (kernel.positionOf(obligation.otherEvent->instruction) != finding.primary.position)
    finding.related = {siteAt(kernel, kernel[obligation.otherEvent->instruction].location)};
  return finding;
}

} // namespace gpuproof::verify
