#include "verify/refinement/Triage.h"

#include "verify/findings/Suppressions.h"
#include "verify/findings/Unproved.h"
#include "verify/refinement/RunChecks.h"
#include "verify/witness/FullCounters.h"

namespace gpuproof::verify {

void Triage::beginAttempt(prover::ObligationBuilder &asked, WitnessBudget budget) {
  if (builder != nullptr)
    pending = std::exchange(open, {});
  builder = &asked;
  witnessBudget = budget;
  candidatesByCause.clear();
  unproved.clear();
  earlierCandidates = std::exchange(candidates, {});
}

void Triage::endAttempt() {
  if (!open.empty())
    fillCounters();
  earlierCandidates.clear();
}

bool Triage::wants(const prover::ProofObligation &obligation) {
  const ObligationKey key = keyOf(obligation);
  if ((pending && !pending->contains(key)) || open.contains(key))
    return false;
  if (!obligation.check)
    return true;
  if (!ir::isNeeded(*obligation.check, task.query.checks.enabled) ||
      (goal != Goal::Report && findings.hasFaults()))
    return false;
  if (const SuppressionIndex suppression = suppressionFor(obligation))
    return !used.suppressions.contains(*suppression);
  const Cause cause = findings.causeOf(siteOf(obligation));
  if (findings.hasFault(cause))
    return false;
  // An obligation that is not asked stays open, so no proof can rest on it.
  const bool isPostponed =
      task.environment.exceeds(Limit::CandidatesPerCause, candidatesByCause[cause] + 1) ||
      (stopsAtFirstCandidate(goal) && !open.empty());
  if (isPostponed)
    open.insert(key);
  return !isPostponed;
}

void Triage::suspect(const prover::ProofObligation &obligation,
                     const prover::Counterexample &candidate) {
  SearchResult search;
  const SuppressionIndex suppression = suppressionFor(obligation);
  if (obligation.check && task.query.checks.has(*obligation.check) && goal != Goal::Proof)
    search = replay(obligation, candidate, suppression);
  const auto described = [&] {
    return unprovedFinding(kernel, builder->trace, obligation, candidate, search.obstacle);
  };
  if (suppression)
    return suppress(described(), *suppression);
  if (search.foundWanted)
    return;
  open.insert(keyOf(obligation));
  if (obligation.check)
    unproved.push_back(failureAt(kernel, siteOf(obligation)));
  solverGaveUp |= !candidate.answer.isSatisfied();
  isUnsupportedReached |= kernel[obligation.event->instruction].opcode == ir::Opcode::Unsupported;
  if (!obligation.check || candidatesByCause[findings.causeOf(siteOf(obligation))]++ == 0)
    candidates.push_back(described());
  // A report waits for the smaller witnesses that models may give. Any fault ends the other stages.
  if (goal != Goal::Report)
    fillCounters();
}

void Triage::tolerate(const prover::ProofObligation &obligation) {
  findings.addNote(toleratedFinding(kernel, obligation));
}

void Triage::addLimit(LimitHit::Cause cause) {
  limits.push_back(limitFinding(kernel.locations[kernel.location].position, {cause}));
}

Decision Triage::conclude() && {
  Decision decision{.verdict = findings.hasFaults()             ? Verdict::Bug
                               : limits.empty() && open.empty() ? Verdict::Proved
                                                                : Verdict::Unknown,
                    .solverGaveUp = solverGaveUp,
                    .fillsGlobalCounter = fillsGlobalCounter};
  std::vector<Finding> warnings = std::move(limits);
  llvm::append_range(warnings, earlierCandidates);
  llvm::append_range(warnings, candidates);
  decision.findings = findings.close(std::move(warnings));
  decision.witnesses = findings.witnesses();
  decision.failures = findings.failures();
  llvm::append_range(decision.failures, unproved);
  for (const ObligationKey &key : open)
    if (key.check)
      decision.openChecks.insert(*key.check);
  return decision;
}

Triage::ObligationKey Triage::keyOf(const prover::ProofObligation &obligation) const {
  const FaultSite site = siteOf(obligation);
  const auto [first, second] = std::minmax(
      {kernel[site.instructions.front()].location, kernel[site.instructions.back()].location});
  return {obligation.check, site.pairing, first, second};
}

Triage::SuppressionIndex Triage::indexOf(const ir::Suppression *suppression) const {
  return suppression != nullptr ? std::optional(suppression - kernel.suppressions.data())
                                : std::nullopt;
}

Triage::SuppressionIndex Triage::suppressionFor(const prover::ProofObligation &obligation) const {
  return obligation.check
             ? indexOf(findSuppression(facts, siteOf(obligation), obligation.otherEvent == nullptr))
             : std::nullopt;
}

Triage::SuppressionIndex Triage::suppressionFor(const interpreter::Fault &fault) const {
  return indexOf(findSuppression(facts, fault));
}

interpreter::Options Triage::runOptions() const {
  return {.warpSize = task.query.checks.warpSize,
          .strict = task.query.checks.strict,
          .forgivingBarriers = barriersWithAllowedExits(facts),
          .deadline = task.environment.deadline};
}

void Triage::fillCounters() {
  if (goal == Goal::Proof || !task.query.checks.has(ir::Check::Race) ||
      std::exchange(areCountersFilled, true))
    return;
  for (const ClampedStore &clamp : findClampedStores(kernel, builder->trace)) {
    const ir::LocationId location = kernel[clamp.store->instruction].location;
    const Failure race{ir::Check::Race, {location, location}};
    if ((goal != Goal::Report && findings.hasFaults()) ||
        llvm::is_contained(findings.failures(), race) ||
        suppressionFor({ir::Check::Race, clamp.store, clamp.store, prover::Pairing::WithinBlock}))
      continue;
    interpreter::Options run = runOptions();
    run.isWanted = [&](const interpreter::Fault &fault) {
      return failureAt(kernel, siteOf(fault)) == race && isReported(fault, task.query.checks);
    };
    if (std::optional<Evidence> evidence = fillCounter(kernel, *builder, clamp, run)) {
      fillsGlobalCounter |= !findings.hasFaults() && clamp.isGlobal;
      findings.addFault(std::move(*evidence));
    }
  }
}

SearchResult Triage::replay(const prover::ProofObligation &obligation,
                            const prover::Counterexample &candidate, SuppressionIndex suppression) {
  const query::Checks &checks = task.query.checks;
  interpreter::Options run = runOptions();
  if (suppression && obligation.check == ir::Check::Divergence)
    run.forgivingBarriers.clear();
  run.isWanted = [&,
                  cause = findings.causeOf(siteOf(obligation))](const interpreter::Fault &fault) {
    return findings.causeOf(siteOf(fault)) == cause && suppressionFor(fault) == suppression;
  };
  SearchResult search =
      searchForWitness(kernel, *builder, obligation, candidate, run,
                       {.budget = witnessBudget, .wantsSmallest = goal >= Goal::FirstCandidate});

  for (Evidence &evidence : search.evidence) {
    if (!isReported(evidence.fault, checks))
      continue;
    if (run.isWanted(evidence.fault) && suppression)
      suppress(findingOf(facts, task.query, evidence.scenario, evidence.fault), *suppression);
    else if (run.isWanted(evidence.fault))
      findings.addFault(std::move(evidence));
    else if (!suppressionFor(evidence.fault))
      findings.addIncidental(std::move(evidence));
  }
  return search;
}

void Triage::suppress(Finding finding, size_t suppression) {
  if (!used.suppressions.insert(suppression).second)
    return;
  finding.severity = Severity::Note;
  finding.allowedBecause = kernel.suppressions[suppression].reason;
  finding.advice.clear();
  findings.addNote(std::move(finding));
}

} // namespace gpuproof::verify
