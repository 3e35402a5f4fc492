#include "verify/findings/Unproved.h"

#include "prover/obligation/Blame.h"
#include "verify/findings/Faults.h"

namespace gpuproof::verify {
namespace {

using result::Unproved;

/// The first that was recorded on the way: by the rule that made the obligation, by the solver, by
/// the encoder, or by the interpreter.
Unproved reasonFor(const ir::Kernel &kernel, const prover::Trace &trace,
                   const prover::ProofObligation &obligation,
                   const prover::Counterexample &counterexample,
                   const std::optional<interpreter::Obstacle> &obstacle) {
  if (obligation.hazard)
    return {.reason = *obligation.hazard};
  if (!counterexample.answer.isSatisfied())
    return {.reason = counterexample.answer.reason};
  if (const auto found = findApproximation(trace, obligation, counterexample))
    return {.reason = found->kind,
            .where = found->location ? std::optional(kernel.locations[*found->location].position)
                                     : std::nullopt,
            .what = found->object ? kernel.objects[*found->object].name : ""};
  if (!obstacle)
    return {.reason = Unproved::NotReproduced()};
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
  Unproved unproved = reasonFor(kernel, trace, obligation, counterexample, obstacle);
  if (const auto *access = obligation.event->as<prover::Access>();
      access != nullptr && obligation.check != ir::Check::Async &&
      obligation.check != ir::Check::Divergence)
    unproved.object = kernel.objects[access->object].name;
  unproved.isBetweenBlocks = isRace && obligation.pairing == prover::Pairing::BetweenBlocks;

  result::Finding finding{*obligation.check, result::Severity::Warning, unproved, primary};
  if (obligation.otherEvent != nullptr &&
      obligation.otherEvent->instruction != obligation.event->instruction)
    finding.related = {siteAt(kernel, kernel[obligation.otherEvent->instruction].location)};
  if (obligation.use)
    finding.related = {siteAt(kernel, *obligation.use)};
  return finding;
}

result::Finding toleratedFinding(const ir::Kernel &kernel,
                                 const prover::ProofObligation &obligation) {
  if (obligation.check == ir::Check::Divergence)
    return {ir::Check::Divergence, result::Severity::Note, result::EarlyReturn(),
            siteAt(kernel, kernel[obligation.event->instruction].location)};
  result::Finding finding{
      ir::Check::Race, result::Severity::Note,
      result::SameValue{kernel.objects[obligation.event->as<prover::Access>()->object].name},
      siteAt(kernel, kernel[obligation.event->instruction].location)};
  if (kernel.positionOf(obligation.otherEvent->instruction) != finding.primary.position)
    finding.related = {siteAt(kernel, kernel[obligation.otherEvent->instruction].location)};
  return finding;
}

} // namespace gpuproof::verify
