#include "verify/Verify.h"

#include "query/Specialize.h"
#include "verify/Domain.h"
#include "verify/LostValues.h"
#include "verify/Strategy.h"
#include "verify/findings/Assumptions.h"
#include "verify/findings/Witness.h"
#include "verify/launch/LaunchCheck.h"
#include "verify/needs/GridSizes.h"
#include "verify/needs/Needs.h"
#include "verify/refinement/RunChecks.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

Position positionOfPreconditions(const ir::Kernel &kernel) {
  for (const ir::Block &block : kernel.blocks)
    for (ir::ValueId id : block.instructions)
      if (kernel[id].opcode == ir::Opcode::Require)
        return kernel.positionOf(id);
  return kernel.locations[kernel.location].position;
}

void noteUnusedSuppressions(const query::Query &query, Decision &decision) {
  for (auto [index, suppression] : llvm::enumerate(query.kernel->suppressions))
    if (!decision.usedAssumptions.suppressions.contains(index) &&
        query.checks.has(suppression.check))
      decision.findings.push_back(
          {suppression.check, Severity::Note, UnusedAllow(), {suppression.directive}});
}

std::vector<NamedNumber> integerConstantsOf(const query::Query &query) {
  std::vector<NamedNumber> arguments;
  for (const auto &[id, bits] : constantArguments(query))
    if (const ir::Parameter &parameter = query.kernel->parameters[id];
        parameter.kind != ir::SourceType::Kind::Float)
      arguments.push_back({parameter.name, numberOf(bits, parameter.width, parameter.kind)});
  return arguments;
}

std::map<std::string, std::string> namesInHostOf(const query::Query &query) {
  std::map<std::string, std::string> names;
  for (const auto &[id, name] : query.launch.namesInHost)
    names.emplace(query.kernel->parameters[id].name, name);
  return names;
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

/// Of a launch that is refused, or that no run can make.
Result neverRun(const query::Query &query) {
  Result result = undecided(query);
  result.checks = {ir::Check::Launch};
  result.launch = {query.launch.sizes.block.value_or(ir::Shape()),
                   query.launch.sizes.grid.value_or(ir::Shape())};
  return result;
}

/// The verdict on what the kernel does once it is launched.
std::variant<Result, InputError> verifyCode(query::Query query, LaunchOutcome &launch,
                                            const Options &options, smt::Environment &environment) {
  if (!launch.runs)
    return InputError{undecided(query).position, query.kernel->name,
                      launch.isMade ? InputError::Cause::NothingRuns
                                    : InputError::Cause::Preconditions};
  query.launch.isHuge = launch.isHuge;
  const std::optional<Need> signs = assumeGridSizesNotNegative(query);
  const ir::Kernel kernel = specialize(query);
  std::variant<prover::Domain, InputError> domain = chooseDomain(kernel, query);
  if (const auto *error = std::get_if<InputError>(&domain))
    return *error;

  const Task task{query, std::get<prover::Domain>(domain), options, environment};
  checkCooperation(task, launch);

  auto [decision, needs] = decideWithNeeds(task, runStages);
  if (decision.isContradictory)
    return InputError{positionOfPreconditions(kernel), kernel.name,
                      InputError::Cause::Preconditions};

  doubtFaultsOfLostValues(task, decision, [](const Task &pinned) {
    return decideWithNeeds(pinned, runStages).decision;
  });
  if (decision.verdict == Verdict::Proved || decision.verdict == Verdict::Conditional) {
    noteUnusedSuppressions(query, decision);
    if (signs)
      needs.insert(llvm::find_if(needs,
                                 [&](const Need &each) {
                                   return each.demand.index() >= signs->demand.index();
                                 }),
                   *signs);
  }

  Result result = undecided(query);
  result.verdict = decision.verdict;
  result.conditions = std::move(decision.conditions);
  result.reusableConditions = std::move(decision.reusableConditions);
  result.checks = checksThatApply(kernel, query.checks.enabled);
  result.launch = launchOf(task.domain);
  result.assumptions = listAssumptions(kernel, query, decision.usedAssumptions);
  result.needs = std::move(needs);
  result.ranOutOfTime = decision.ranOutOfTime;
  result.openKinds = openKindsOf(decision);
  result.findings = std::move(decision.findings);
  return result;
}

} // namespace

Result undecided(const query::Query &query) {
  const ir::Kernel &kernel = *query.kernel;
  return {.name = kernel.name,
          .position = kernel.locations[kernel.location].position,
          .launchedAt = query.launch.sites,
          .stated = {query.launch.sizes.block, query.launch.sizes.grid, integerConstantsOf(query),
                     namesInHostOf(query)},
          .signature = kernel.signature};
}

std::variant<Result, InputError> verify(const query::Query &query, const Options &options) {
  const CpuClock::Time start = CpuClock::now();
  smt::Environment environment(start + options.timeout, options.limits, options.solverLog);
  environment.wasteBudget = static_cast<size_t>(std::clamp(options.timeout.count(), 30.0, 1e9)) *
                            options.limits[Limit::Z3WastePerSecond];

  LaunchOutcome launch = checkLaunch(query, environment);
  std::variant<Result, InputError> answer = verifyCode(query, launch, options, environment);
  if (std::holds_alternative<InputError>(answer) && !failsKernel(launch))
    return answer;

  Result result = std::holds_alternative<Result>(answer) ? std::get<Result>(std::move(answer))
                                                         : neverRun(query);
  addToResult(query, std::move(launch), result);
  result.seconds = (CpuClock::now() - start).count();
  result.statistics = environment.statistics;
  return result;
}

} // namespace gpuproof::verify
