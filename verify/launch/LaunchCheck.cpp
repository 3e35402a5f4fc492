#include "verify/launch/LaunchCheck.h"

#include "verify/conditions/EncodedKernel.h"
#include "verify/launch/Requirements.h"

#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::verify {
namespace {

using smt::Term;

/// Unrolled loops make many calls from one line.
void addFinding(LaunchOutcome &outcome, Finding finding, const query::LaunchCall &call) {
  if (call.allowedBecause) {
    finding.severity = Severity::Note;
    finding.allowedBecause = call.allowedBecause;
  }
  const auto repeats = [&](const Finding &other) {
    return other.primary.position == finding.primary.position &&
           std::get<RefusedLaunch>(other.problem).rule ==
               std::get<RefusedLaunch>(finding.problem).rule &&
           std::ranges::equal(other.related, finding.related, {}, &Site::position, &Site::position);
  };
  if (llvm::none_of(outcome.findings, repeats))
    outcome.findings.push_back(std::move(finding));
}

void addNeed(LaunchOutcome &outcome, Need need) {
  if (llvm::none_of(outcome.needs, [&](const Need &other) {
        return std::get<LaunchLimit>(other.demand) == std::get<LaunchLimit>(need.demand);
      }))
    outcome.needs.push_back(std::move(need));
}

bool hasSeverity(const LaunchOutcome &outcome, Severity severity) {
  return std::ranges::count(outcome.findings, severity, &Finding::severity) > 0;
}

bool isOfGrid(const ir::Instruction &instruction) {
  return groupOf(instruction) == ir::GroupKind::Grid;
}

bool dependsOnLostValue(const query::Expression &expression, const query::LaunchCall &call,
                        size_t firstValue) {
  const auto *id = std::get_if<ir::ParameterId>(&expression.detail);
  return (id != nullptr && call.values[indexOf(*id) - firstValue].isLost) ||
         llvm::any_of(expression.operands, [&](const query::Expression &operand) {
           return dependsOnLostValue(operand, call, firstValue);
         });
}

/// An error if a thread surely can come to the event, and a warning if that is not ruled out.
std::optional<Severity> severityOfReaching(const Task &task, const prover::Trace &trace,
                                           const prover::Event &event,
                                           const query::LaunchCall &call) {
  smt::Solver solver(task.environment);
  const Term setting = trace.launch.isValid & trace.precondition;
  if (solver.check(setting & event.guard).isRefuted())
    return std::nullopt;
  Term atOnce = event.guard;
  for (const prover::RolledLoop *loop = event.loop; loop != nullptr; loop = loop->parent)
    atOnce = loop->atFirst(atOnce);
  const bool isSteeredByLostValue = llvm::any_of(call.arguments, [&](const auto &argument) {
    return dependsOnLostValue(argument.value, call, task.query.kernel->parameters.size()) &&
           contains(atOnce, trace.launch.arguments[argument.parameter]);
  });
  return !isSteeredByLostValue && !atOnce.has(prover::tag::Opaque | prover::tag::Unsolved) &&
                 solver.check(setting & atOnce).isSatisfied()
             ? Severity::Error
             : Severity::Warning;
}

void addLimit(const query::Query &query, const smt::LimitReached &limit, LaunchOutcome &outcome) {
  outcome.findings.push_back(limitFinding(
      query.launch.sites.front(), {dynamic_cast<const smt::NumberTooLarge *>(&limit) != nullptr
                                       ? LimitHit::Cause::NumberTooLarge
                                       : LimitHit::Cause::Time}));
  outcome.runs = false;
}

} // namespace

LaunchOutcome checkLaunch(const query::Query &query, smt::Environment &environment) {
  const bool isEnabled = query.checks.has(ir::Check::Launch);
  const query::Launch &launch = query.launch;
  const auto isEmpty = [](const std::optional<ir::Shape> &shape) {
    return shape && llvm::is_contained(*shape, 0U);
  };
  const bool hasThreads = !isEmpty(launch.sizes.block) && !isEmpty(launch.sizes.grid);
  if (launch.calls.empty())
    return {.findings = isEnabled ? checkSizes(query) : std::vector<Finding>(), .runs = hasThreads};

  const llvm::SaveAndRestore deadline(
      environment.deadline, std::max(environment.deadline, CpuClock::now() + OrdinaryRunTime / 5));
  LaunchOutcome all{.isMade = false, .runs = false, .isHuge = launch.isHuge};
  try {
    for (const query::LaunchCall &call : launch.calls) {
      smt::Solver solver(environment);
      LaunchOutcome one = checkCall(query, call, solver);
      all.isMade |= one.isMade;
      all.runs |= one.runs && hasThreads;
      all.isHuge |= one.isHuge;
      for (Finding &finding : one.findings)
        if (isEnabled)
          addFinding(all, std::move(finding), call);
      for (Need &need : one.needs)
        if (isEnabled || std::get<LaunchLimit>(need.demand).rule == LaunchRule::CoveredThreads)
          addNeed(all, std::move(need));
    }
  } catch (const smt::LimitReached &limit) {
    addLimit(query, limit, all);
  }
  return all;
}

void checkCooperation(const Task &task, LaunchOutcome &outcome) {
  const query::Query &query = task.query;
  auto plain = llvm::make_filter_range(query.launch.calls,
                                       std::not_fn(&query::LaunchCall::mayBeCooperative));
  if (!query.checks.has(ir::Check::Launch) || plain.empty() ||
      llvm::none_of(query.kernel->values, isOfGrid))
    return;
  try {
    const EncodedKernel encoded(task, Arithmetic::Exact);
    for (const query::LaunchCall &call : plain) {
      std::optional<Finding> worst;
      for (const prover::Event &event : encoded.trace->events)
        if (isOfGrid(encoded.kernel[event.instruction]))
          if (const auto severity = severityOfReaching(task, *encoded.trace, event, call);
              severity && (!worst || *severity < worst->severity))
            worst = {ir::Check::Launch,
                     *severity,
                     RefusedLaunch{LaunchRule::Cooperative},
                     {call.position},
                     {{encoded.kernel.positionOf(event.instruction)}}};
      if (worst)
        addFinding(outcome, std::move(*worst), call);
    }
  } catch (const smt::LimitReached &limit) {
    addLimit(query, limit, outcome);
  }
}

bool failsKernel(const LaunchOutcome &outcome) {
  return hasSeverity(outcome, Severity::Error) || hasSeverity(outcome, Severity::Warning);
}

void addToResult(const query::Query &query, LaunchOutcome outcome, Result &result) {
  if (query.launch.calls.empty() && requirementsOf(*query.kernel, query.launch.sizes).empty())
    llvm::erase(result.checks, ir::Check::Launch);
  // The host says how it launches, so that is no longer taken for granted.
  if (!query.launch.calls.empty() && query.checks.has(ir::Check::Launch) &&
      llvm::none_of(query.launch.calls, std::mem_fn(&query::LaunchCall::mayBeCooperative)))
    llvm::erase(result.assumptions, Assumption{Assumption::Kind::CooperativeLaunch});

  if (failsKernel(outcome)) {
    result.verdict = hasSeverity(outcome, Severity::Error) || result.verdict == Verdict::Bug
                         ? Verdict::Bug
                         : Verdict::Unknown;
    result.conditions.clear();
    result.needs.clear();
  } else if (result.verdict == Verdict::Proved || result.verdict == Verdict::Conditional) {
    llvm::append_range(result.needs, outcome.needs);
  }
  for (const Finding &finding : outcome.findings)
    if (const Position &at = finding.primary.position; finding.allowedBecause)
      result.assumptions.push_back(
          {Assumption::Kind::Allow, {*finding.allowedBecause}, Position{at.file, at.line}});
    else if (finding.severity == Severity::Warning &&
             !llvm::is_contained(result.openKinds, finding.kind))
      result.openKinds.push_back(finding.kind);
  result.findings.insert(result.findings.begin(), outcome.findings.begin(), outcome.findings.end());
}

} // namespace gpuproof::verify
