#include "verify/refinement/Decide.h"

#include "query/Print.h"
#include "verify/refinement/RefinementLoop.h"

#include <bit>
#include <numeric>

namespace gpuproof::verify {
namespace {

/// The assumptions under which the pairs whose bits are set in `subset` are the same pointers.
std::vector<query::Assumption> aliasingOf(const ir::Kernel &kernel, unsigned subset) {
  std::vector<query::Assumption> assumptions;
  // An object that has become another is no longer there to be merged.
  auto pairs = kernel.aliases;
  for (size_t index = 0; index < pairs.size(); ++index) {
    const auto [kept, merged] = pairs[index];
    if ((subset >> index & 1) == 0 || merged == kept)
      continue;
    assumptions.push_back({ir::Origin::User, query::SamePointer{merged, kept}});
    for (auto &[first, second] : pairs)
      for (ir::ObjectId *object : {&first, &second})
        *object = *object == merged ? kept : *object;
  }
  return assumptions;
}

/// All but the empty one. Smaller ones go first, so that a finding names only the pairs it needs.
std::vector<unsigned> subsetsOf(size_t count) {
  std::vector<unsigned> subsets((1U << count) - 1);
  std::iota(subsets.begin(), subsets.end(), 1);
  std::ranges::stable_sort(subsets, {}, [](unsigned subset) { return std::popcount(subset); });
  return subsets;
}

Decision decideCase(Task task, const Stage &stage) {
  Instance instance(std::move(task));
  if (const Task &own = instance.task(); own.options.log != nullptr) {
    own.log() << own.query.kernel->name << ": " << stage.name
              << (stage.arithmetic == Arithmetic::Unbounded ? ", as if nothing wrapped" : "");
    for (const query::Assumption &assumption : own.query.assumptions)
      if (assumption.origin == ir::Origin::Inferred || assumption.origin == ir::Origin::User)
        own.log() << "; " << describe(instance.kernel(), assumption);
    own.log() << '\n';
  }
  // Each round takes at least one `NoWrap` away, so this ends.
  while (true) {
    std::variant<Decision, MustWrap> outcome = refine(instance, stage);
    if (auto *decision = std::get_if<Decision>(&outcome))
      return std::move(*decision);
    instance.letWrap(std::get<MustWrap>(outcome).instructions);
  }
}

} // namespace

Decision decide(const Task &task, const Stage &stage) {
  const ir::Kernel &kernel = *task.query.kernel;
  Decision total = decideCase(task, stage);
  if (!total.isProved())
    return total;
  if (task.environment.exceeds(Limit::AliasPairs, kernel.aliases.size())) {
    total.verdict = Verdict::Unknown;
    total.findings.push_back(
        limitFinding(kernel.locations[kernel.location].position,
                     {LimitHit::Cause::AliasPairs, task.environment.limits[Limit::AliasPairs]}));
    return total;
  }
  for (const unsigned subset : subsetsOf(kernel.aliases.size())) {
    Task aliased = task;
    std::vector<Alias> aliases;
    for (const query::Assumption &assumption : aliasingOf(kernel, subset)) {
      aliased.query.assumptions.push_back(assumption);
      const auto &[object, other] = std::get<query::SamePointer>(assumption.claim);
      aliases.push_back({kernel.objects[object].name, kernel.objects[other].name});
    }
    Decision decision = decideCase(std::move(aliased), stage);
    if (decision.isContradictory)
      continue;
    total.verdict = decision.verdict;
    total.witnesses = decision.witnesses;
    total.failures = decision.failures;
    total.openChecks = decision.openChecks;
    total.attempts = std::max(total.attempts, decision.attempts);
    total.solverGaveUp = decision.solverGaveUp;
    total.usedAssumptions.add(decision.usedAssumptions);
    for (Finding &finding : decision.findings)
      if (finding.severity != Severity::Note) {
        finding.aliases = aliases;
        total.findings.push_back(std::move(finding));
      }
    if (!total.isProved())
      break;
  }
  return total;
}

} // namespace gpuproof::verify
