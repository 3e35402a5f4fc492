#include "verify/Verify.h"

#include "verify/Domain.h"
#include "verify/OrdinaryRuns.h"
#include "verify/conditions/ConditionSearch.h"
#include "verify/findings/Assumptions.h"
#include "verify/findings/Witness.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::verify {
namespace {

Position positionOfPreconditions(const ir::Kernel &kernel) {
  for (const ir::Block &block : kernel.blocks)
    for (ir::ValueId id : block.instructions)
      if (kernel[id].opcode == ir::Opcode::Require)
        return kernel.positionOf(id);
  return kernel.locations[kernel.location].position;
}

void reportIdleAllowances(const ir::Kernel &kernel, const Options &options, Decision &decision) {
  for (auto [index, allowance] : llvm::enumerate(kernel.suppressions))
    if (!decision.usedAssumptions.suppressions.contains(index) &&
        llvm::is_contained(options.checks, allowance.check))
      decision.findings.push_back({allowance.check,
                                   Severity::Note,
                                   "this `allow` matches no finding",
                                   {allowance.directive, ""}});
}

/// The requested checks for which the kernel has anything to check.
std::vector<ir::Check> checksThatApply(const ir::Kernel &kernel, std::vector<ir::Check> checks) {
  auto has = [&](ir::Opcode opcode) {
    return llvm::any_of(kernel.values,
                        [&](const ir::Instruction &each) { return each.opcode == opcode; });
  };
  bool covers = llvm::any_of(kernel.objects,
                             [](const ir::Object &object) { return object.covers.has_value(); });
  llvm::erase_if(checks, [&](ir::Check check) {
    return (check == ir::Check::Async && !has(ir::Opcode::WorkGroupCopy) &&
            !has(ir::Opcode::AsyncCopy) && !has(ir::Opcode::MbarrierArrive)) ||
           (check == ir::Check::Assertion && !has(ir::Opcode::Assert)) ||
           (check == ir::Check::Coverage && !covers);
  });
  return checks;
}

bool fallsShort(const Decision &decision) {
  return llvm::any_of(decision.findings, [](const Finding &finding) {
    return std::holds_alternative<Shortfall>(finding.kind);
  });
}

bool isSameFault(const Finding &a, const Finding &b) {
  return a.severity == Severity::Error && b.severity == Severity::Error && a.kind == b.kind &&
         a.primary.position == b.primary.position &&
         std::ranges::equal(a.related, b.related, {}, &Remark::position, &Remark::position);
}

void adoptWitnesses(Decision &decision, const Decision &plainer) {
  for (const Finding &candidate : plainer.findings)
    for (Finding &finding : decision.findings)
      if (isSameFault(finding, candidate))
        finding = candidate;
}

Conditions withSmallerBlocks(Conditions setting) {
  for (Condition &condition : setting)
    if (condition.relation == Condition::Relation::Equal)
      condition.relation = Condition::Relation::AtMost;
  return setting;
}

/// What goes wrong without a condition says why it is needed.
Decision asConditional(const Decision &unconditional, Explanation explanation,
                       std::vector<std::string> &conditions) {
  Decision decision{
      Verdict::Conditional, {unconditional.findings.front()}, explanation.usedAssumptions};
  decision.findings.front().severity = Severity::Warning;
  decision.findings.front().help = "";
  llvm::append_range(decision.findings, explanation.notes);
  conditions = std::move(explanation.conditions);
  return decision;
}

/// The findings in full, where the first, hasty decision was no proof.
Decision elaborate(const Task &task, Decision hasty, std::vector<std::string> &conditions) {
  auto reportIn = [&](const Conditions &setting) {
    ir::Kernel kernel = withConditions(task.kernel, setting);
    return decide({kernel, task.domain, task.options, task.environment});
  };
  if (hasty.verdict == Verdict::Unknown && fallsShort(hasty))
    return hasty;

  Explanation explanation = searchForConditions(task, hasty);
  if (explanation.verdict == Verdict::Conditional)
    return asConditional(hasty, std::move(explanation), conditions);
  if (hasty.verdict == Verdict::Unknown && explanation.verdict == Verdict::Unknown) {
    // The solver is more patient with a report, and may yet decide.
    Decision patient = hasty.solverGaveUp ? reportIn({}) : hasty;
    return patient.verdict == Verdict::Proved || !fallsShort(patient) ? patient : hasty;
  }
  Decision decision = reportIn(explanation.setting);
  if (explanation.verdict == Verdict::Bug) {
    if (decision.verdict != Verdict::Bug)
      return hasty;
    // Smaller blocks may show the same faults more plainly, beside others that are no news.
    if (Conditions smaller = withSmallerBlocks(explanation.setting); smaller != explanation.setting)
      adoptWitnesses(decision, reportIn(smaller));
    return decision;
  }

  Finding reason = hasty.findings.front();
  reason.severity = Severity::Warning;
  reason.help = "this may need a launch or arguments that are never used: state yours with "
                "`// gpuproof: block=...` and `// gpuproof: requires ...`";
  llvm::erase_if(decision.findings,
                 [](const Finding &finding) { return finding.severity == Severity::Error; });
  decision.verdict = explanation.verdict;
  decision.witnesses = hasty.witnesses;
  llvm::append_range(decision.witnesses, explanation.witnesses);
  decision.findings.insert(decision.findings.begin(), reason);
  return decision;
}

/// A kernel that needs conditions is hard to reason about without them, so they are looked for
/// before much effort is spent.
Decision conclude(const Task &task, std::vector<std::string> &conditions) {
  auto decideWith = [&](Goal goal, unsigned attempts, smt::Solver::Effort effort) {
    return decide(
        {task.kernel, task.domain, task.options, task.environment, goal, false, attempts, effort});
  };
  Decision first = decideWith(Goal::FirstCandidate, 1, smt::Solver::Effort::Minimal);
  if (first.verdict == Verdict::Proved || first.isContradictory)
    return first;
  if (std::optional<Explanation> explanation =
          first.findings.empty() ? std::nullopt : sweepForConditions(task, first)) {
    const llvm::SaveAndRestore budget(task.environment.wasteBudget,
                                      task.environment.statistics.z3ResourcesInVain +
                                          task.options.limits[Limit::Z3WasteOnceConditional]);
    if (first.verdict == Verdict::Unknown)
      if (Decision proof = decideWith(Goal::Proof, UINT_MAX, smt::Solver::Effort::Normal);
          proof.verdict == Verdict::Proved)
        return proof;
    return asConditional(first, std::move(*explanation), conditions);
  }
  if (first.verdict != Verdict::Bug)
    first = decide(task);
  return first.verdict == Verdict::Proved || first.isContradictory
             ? first
             : elaborate(task, std::move(first), conditions);
}

std::vector<NamedNumber> constantArguments(const ir::Kernel &kernel) {
  std::vector<NamedNumber> arguments;
  for (ir::ValueId id : kernel.blocks[ir::BlockId{0}].instructions) {
    if (!kernel[id].has<ir::HostFact>())
      continue;
    const ir::Instruction &fact = kernel[kernel[id].operands[0]];
    if (fact.opcode != ir::Opcode::Equal || !kernel[fact.operands[0]].has<ir::ParameterId>() ||
        kernel[fact.operands[1]].opcode != ir::Opcode::Constant)
      continue;
    const ir::Parameter &parameter =
        kernel.parameters[kernel[fact.operands[0]].as<ir::ParameterId>()];
    if (parameter.kind != ir::SourceType::Kind::Float && !parameter.isOfHost)
      arguments.push_back({parameter.name, numberOf(kernel[fact.operands[1]].as<ir::Bits>().value,
                                                    parameter.width, parameter.kind)});
  }
  return arguments;
}

std::vector<FindingKind> openKindsOf(const Decision &decision) {
  std::set<FindingKind> kinds;
  for (const Finding &finding : decision.findings)
    if (finding.severity == Severity::Warning)
      kinds.insert(finding.kind);
  if (!kinds.empty())
    kinds.insert(decision.openChecks.begin(), decision.openChecks.end());
  return {kinds.begin(), kinds.end()};
}

} // namespace

Result undecided(const ir::Kernel &kernel, const Options &options) {
  return {.name = kernel.name,
          .position = kernel.locations[kernel.location].position,
          .launchedAt = kernel.launches,
          .stated = {options.block ? options.block : kernel.block,
                     options.grid ? options.grid : kernel.grid, constantArguments(kernel)},
          .signature = kernel.signature};
}

std::variant<Result, InputError> verify(const ir::Kernel &original, const Options &options) {
  CpuClock::Time start = CpuClock::now();
  std::variant<prover::Domain, InputError> domain = chooseDomain(original, options);
  if (const auto *error = std::get_if<InputError>(&domain))
    return *error;
  ir::Kernel kernel = original;
  analysis::applyDefaultNoWrap(kernel);
  smt::Environment environment(start + options.timeout, options.limits, options.solverLog);
  environment.wasteBudget = static_cast<size_t>(std::clamp(options.timeout.count(), 30.0, 1e9)) *
                            options.limits[Limit::Z3WastePerSecond];
  Task task{kernel, std::get<prover::Domain>(domain), options, environment, Goal::FirstFinding};

  Result result = undecided(kernel, options);
  Decision decision = conclude(task, result.conditions);
  if (decision.isContradictory)
    return InputError{positionOfPreconditions(kernel),
                      "no launch and arguments satisfy the preconditions of '" + kernel.name + "'"};
  const bool ranOutOfTime = CpuClock::now() > environment.deadline;
  if (decision.verdict == Verdict::Proved || decision.verdict == Verdict::Conditional)
    reportIdleAllowances(kernel, options, decision);
  else if (decision.verdict == Verdict::Unknown || ranOutOfTime || fallsShort(decision))
    addOrdinaryFaults(task, decision);

  result.verdict = decision.verdict;
  result.checks = checksThatApply(kernel, options.checks);
  result.launch = describeLaunch(task.domain);
  result.assumptions = listAssumptions(kernel, options, decision.usedAssumptions);
  result.ranOutOfTime = ranOutOfTime;
  result.openKinds = openKindsOf(decision);
  result.findings = std::move(decision.findings);
  result.seconds = (CpuClock::now() - start).count();
  result.statistics = environment.statistics;
  return result;
}

} // namespace gpuproof::verify
