#include "verify/Strategy.h"

#include "verify/OrdinaryRuns.h"
#include "verify/conditions/ConditionSearch.h"
#include "verify/findings/Advice.h"
#include "verify/refinement/Decide.h"

#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::verify {
namespace {

bool isSameFault(const Finding &a, const Finding &b) {
  return a.severity == Severity::Error && b.severity == Severity::Error && a.kind == b.kind &&
         a.primary.position == b.primary.position &&
         std::ranges::equal(a.related, b.related, {}, &Site::position, &Site::position);
}

/// What goes wrong without the conditions is kept as a warning, since it says why they are needed.
Decision asConditional(const Task &task, const Decision &unconditional, Explanation explanation) {
  Decision decision{.verdict = Verdict::Conditional,
                    .findings = {unconditional.findings.front()},
                    .usedAssumptions = std::move(explanation.decision.usedAssumptions),
                    .conditions = std::move(explanation.directives),
                    .inferred = toAssumptions(*task.query.kernel, explanation.conditions)};
  if (llvm::all_of(explanation.conditions, suitsOtherInstances))
    decision.reusableConditions = explanation.conditions;
  decision.findings.front().severity = Severity::Warning;
  decision.findings.front().advice.clear();
  llvm::append_range(decision.findings, explanation.decision.findings);
  return decision;
}

/// A quick conditional proof does not show that the conditions are needed, unless a fault was
/// replayed without them.
Decision dropConditionsIfNeedless(const Task &task, const Decision &screened,
                                  Explanation explanation) {
  smt::Environment &environment = task.environment;
  const llvm::SaveAndRestore budget(environment.wasteBudget,
                                    environment.statistics.z3ResourcesInVain +
                                        environment.limits[Limit::Z3WasteOnceConditional]);
  // The needs of the conditional proof have yet to be found.
  const llvm::SaveAndRestore deadline(
      environment.deadline, CpuClock::now() + (environment.deadline - CpuClock::now()) / 2);
  if (screened.verdict == Verdict::Bug)
    return asConditional(task, screened, std::move(explanation));
  // The smallest run often shows nothing: it divides by 0, or skips the loop that makes the data.
  // And a candidate in which an index wraps is often too large to run.
  Stage unbounded = stage::Screening;
  unbounded.arithmetic = Arithmetic::Unbounded;
  for (const Stage &stage : {unbounded, stage::Screening})
    if (const Decision shown = decide(assuming(task, explanation.positiveSizes), stage);
        shown.verdict == Verdict::Bug)
      return asConditional(task, shown, std::move(explanation));
  if (Decision proof = decide(task, stage::UnconditionalProof); proof.isProved())
    return proof;
  return asConditional(task, screened, std::move(explanation));
}

/// No condition helps and nothing was replayed. A report ends with a higher effort of the solver,
/// which may yet decide.
Decision reportUndecided(const Task &task, Decision first) {
  if (!first.solverGaveUp)
    return first;
  Decision report = decide(task, stage::Report);
  return report.isProved() || !report.isIncomplete() ? report : first;
}

/// The faults are shown at the likeliest launch, or at a smaller block where they show there too.
Decision reportBug(const Task &task, const Decision &first, const Explanation &explanation) {
  const Conditions &likeliest = explanation.conditions;
  Decision report = decide(assuming(task, likeliest), stage::Report);
  // The first witness may be one that a condition rules out.
  if (report.verdict != Verdict::Bug)
    return explanation.decision.verdict == Verdict::Bug ? explanation.decision : first;
  Conditions smaller = likeliest;
  for (Condition &condition : smaller)
    if (condition.relation == Condition::Relation::Equal)
      condition.relation = Condition::Relation::AtMost;
  if (smaller != likeliest)
    for (const Finding &simpler : decide(assuming(task, smaller), stage::Report).findings)
      for (Finding &finding : report.findings)
        if (isSameFault(finding, simpler))
          finding = simpler;
  return report;
}

/// A fault was replayed, but there is a likely launch at which it is neither shown nor ruled out.
Decision reportUnconfirmedFault(const Task &task, Decision first, const Explanation &explanation) {
  Decision report = decide(assuming(task, explanation.conditions), stage::Report);
  Finding fault = first.findings.front();
  fault.severity = Severity::Warning;
  fault.advice = {DependsOnLaunch()};
  llvm::erase_if(report.findings,
                 [](const Finding &finding) { return finding.severity == Severity::Error; });
  report.findings.insert(report.findings.begin(), std::move(fault));
  report.verdict = Verdict::Unknown;
  report.witnesses = std::move(first.witnesses);
  llvm::append_range(report.failures, first.failures);
  llvm::append_range(report.witnesses, explanation.witnesses);
  return report;
}

void demoteDoubtfulFaults(Decision &decision) {
  for (Finding &finding : decision.findings)
    if (finding.severity == Severity::Error && isInDoubt(finding))
      finding.severity = Severity::Warning;
  const auto isError = [](const Finding &finding) { return finding.severity == Severity::Error; };
  std::ranges::stable_partition(decision.findings, isError);
  if (llvm::none_of(decision.findings, isError))
    decision.verdict = Verdict::Unknown;
}

Decision proveOrExplain(const Task &task) {
  Decision screened = decide(task, stage::Screening);
  if (screened.isProved() || screened.isContradictory)
    return screened;

  // A kernel that needs conditions is hard to reason about without them, so they are looked for
  // before much effort is spent.
  if (!screened.findings.empty())
    if (std::optional<Explanation> explanation = sweepForConditions(task, screened))
      return dropConditionsIfNeedless(task, screened, std::move(*explanation));

  Decision first =
      screened.verdict == Verdict::Bug ? std::move(screened) : decide(task, stage::FirstFinding);
  if (first.isProved() || first.isContradictory ||
      (first.verdict == Verdict::Unknown && first.isIncomplete()))
    return first;

  Explanation explanation = searchForConditions(task, first);
  if (explanation.verdict == Verdict::Conditional)
    return asConditional(task, first, std::move(explanation));
  Decision decision = explanation.verdict == Verdict::Bug ? reportBug(task, first, explanation)
                      : first.verdict == Verdict::Unknown
                          ? reportUndecided(task, std::move(first))
                          : reportUnconfirmedFault(task, std::move(first), explanation);
  if (!decision.isProved())
    decision.inferred = toAssumptions(*task.query.kernel, explanation.conditions);
  return decision;
}

} // namespace

Decision runStages(const Task &task) {
  Decision decision = proveOrExplain(task);
  decision.ranOutOfTime = CpuClock::now() > task.environment.deadline;
  if (decision.verdict == Verdict::Bug)
    demoteDoubtfulFaults(decision);
  // A bug may have further faults beside it that the prover never came to.
  const bool isUnfinishedBug =
      decision.verdict == Verdict::Bug && (decision.ranOutOfTime || decision.isIncomplete());
  if (isUnfinishedBug || (decision.verdict == Verdict::Unknown && !decision.isContradictory))
    addOrdinaryFaults(task, decision);
  assert((decision.verdict == Verdict::Conditional) == !decision.conditions.empty());
  return decision;
}

} // namespace gpuproof::verify
