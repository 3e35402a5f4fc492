// Searches for changes to the source that are proved to cure faults.
#include "fix/Fix.h"

#include "fix/Candidates.h"
#include "fix/Dependents.h"
#include "fix/Indices.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::fix {
namespace {

using result::Finding;

/// One finding may stand for several races, each of which needs a barrier of its own.
constexpr unsigned MaxSites = 3;
/// The same goes for overflows and casts.
constexpr unsigned MaxWidenings = 6;
/// The search for a kernel's fixes takes up no further candidate after this many verifications, or
/// once it has had this many times the processor time that one may take.
constexpr size_t MaxVerifications = 100;
constexpr unsigned MaxTimeouts = 2;

struct Solution {
  Patch patch;
  /// Of the kernel as it is, and those that came to light on the way.
  Findings races;
};

Solution unite(Solution solution, const Solution &more) {
  solution.patch = unite(std::move(solution.patch), more.patch);
  llvm::append_range(solution.races, more.races);
  return solution;
}

bool shareSite(const Solution &a, const Solution &b) {
  return std::ranges::find_first_of(a.patch, b.patch, {}, &Change::site, &Change::site) !=
         a.patch.end();
}

class Search {
public:
  Search(const engine::Job &job, const Scope &scope, EditVerifier &verifier,
         const ir::Kernel &kernel, const report::KernelReport &before)
      : job(job), scope(scope), verifier(verifier), kernel(kernel), before(before),
        validator(verifier, kernel, before), dependents(job, verifier, scope) {}

  std::vector<report::Fix> run() {
    for (const Finding &race : llvm::make_filter_range(before.findings, isCurable))
      if (!isCuredAlready(race))
        if (auto solution = extend({{}, {&race}}, race, MaxSites))
          adopt(prune(std::move(*solution)));

    std::vector<report::Fix> fixes;
    for (const Solution &solution : cures) {
      report::Fix &fix = fixes.emplace_back(toFix(solution.patch, kernel.target.language));
      for (const auto [index, finding] : llvm::enumerate(before.findings))
        if (llvm::is_contained(solution.races, &finding))
          fix.cures.push_back(index);
    }
    if (fixes.empty())
      if (std::optional<report::Fix> fix = cureIndices())
        fixes.push_back(std::move(*fix));
    return fixes;
  }

private:
  bool isSpent() const {
    return verifier.count() >= MaxVerifications ||
           verifier.time() > MaxTimeouts * job.settings.verify.timeout;
  }

  /// It has to cure all the kernel's bugs. An index that is out of place often causes several.
  std::optional<report::Fix> cureIndices() {
    Findings faults;
    std::vector<size_t> numbers;
    for (const auto [number, finding] : llvm::enumerate(before.findings))
      if (isIndexFault(finding) || finding.severity == result::Severity::Error) {
        faults.push_back(&finding);
        numbers.push_back(number);
      }
    std::optional<report::Fix> fix = widen(faults);
    if (!fix)
      fix = guard(faults);
    if (fix)
      fix->cures = std::move(numbers);
    return fix;
  }

  bool mayMake(const Edits &edits) const {
    return !isSpent() && llvm::all_of(edits, [&](const Edit &edit) {
      return scope.mayEdit(job, edit.position.file);
    });
  }

  /// Each edit answers an overflow that was replayed with the earlier ones in place.
  std::optional<report::Fix> widen(const Findings &faults) {
    Widening widening(kernel.target.language);
    const report::KernelReport *now = &before;
    for (unsigned round = 0; round < MaxWidenings && now != nullptr; ++round) {
      const auto overflow = llvm::find_if(now->findings, isOverflow);
      if (overflow == now->findings.end())
        break;
      const Position &position = overflow->primary.position;
      const auto *function = editableFunctionAt(verifier.translation(), position, verifier.path());
      if (function == nullptr || !widening.add(position, function->integers))
        break;
      report::Fix fix = widening.toFix();
      if (!mayMake(fix.edits))
        break;
      if (holds(fix.edits, faults))
        return fix;
      now = verifier.run(kernel, fix.edits);
    }
    return std::nullopt;
  }

  /// Any bound that is small enough cures the fault. The right one keeps no thread from its work.
  std::optional<report::Fix> guard(const Findings &faults) {
    const auto accesses = llvm::make_pointee_range(faults);
    const auto access = llvm::find_if(accesses, isPastEnd);
    if (access == accesses.end())
      return std::nullopt;
    const auto isTight = [&](const Guard &each) {
      const report::KernelReport *loosened = verifier.run(kernel, each.loosened);
      return loosened != nullptr && llvm::any_of(loosened->findings, isPastEnd);
    };
    std::vector<std::string> variables;
    for (const ir::Parameter &parameter : kernel.parameters)
      if (std::ranges::count(before.stated.arguments, parameter.name, &result::NamedNumber::name) ==
          0)
        variables.push_back(parameter.name);
    for (Guard &each : guardsFor(*access, variables, verifier.translation()))
      if (mayMake(each.fix.edits) && holds(each.fix.edits, faults) && isTight(each))
        return std::move(each.fix);
    return std::nullopt;
  }

  Edits editsOf(const Solution &solution) const {
    return toFix(solution.patch, kernel.target.language).edits;
  }
  bool holds(const Edits &edits, const Findings &faults) {
    return validator.accepts(edits, faults) && dependents.accept(edits, faults);
  }
  bool holds(const Solution &solution) { return holds(editsOf(solution), solution.races); }

  bool isCuredAlready(const Finding &race) {
    for (Solution &solution : cures)
      if (Solution wider = unite(solution, {{}, {&race}}); holds(wider)) {
        solution = std::move(wider);
        return true;
      }
    return false;
  }

  /// Adds to `start` a site that cures `race`, and if that is not enough, further `sites`.
  std::optional<Solution> extend(const Solution &start, const Finding &race, unsigned sites) {
    const Race accesses(race);
    const auto isUnmoved = [&](const Finding *other) {
      return isAlike(*other, race) && Race(*other).goesRoundLoop == accesses.goesRoundLoop;
    };
    std::vector<std::pair<Solution, const Finding *>> promising;
    for (const Patch &patch :
         candidatesFor(accesses, kernel, verifier.translation(), verifier.path())) {
      if (isSpent())
        return std::nullopt;
      if (!scope.mayEdit(job, positionOf(patch.front().site).file))
        continue;
      Solution solution = unite(start, {patch, {&race}});
      const report::KernelReport *after = verifier.run(kernel, editsOf(solution));
      if (after == nullptr)
        continue;
      if (holds(solution))
        return solution;
      const Findings rest = validator.remainingFindings(*after, solution.races);
      if (sites > 1 && !rest.empty() && llvm::none_of(rest, isUnmoved) &&
          llvm::all_of(llvm::make_pointee_range(rest), isCurable))
        promising.emplace_back(std::move(solution), rest.front());
    }
    for (const auto &[solution, next] : promising)
      if (auto complete = extend(solution, *next, sites - 1))
        return complete;
    return std::nullopt;
  }

  /// Drops each barrier and flag that is not needed.
  Solution prune(Solution solution) {
    for (const Change &change : Patch(solution.patch)) {
      Solution smaller = solution;
      std::erase(smaller.patch, change);
      if (!smaller.patch.empty() && holds(smaller))
        solution = std::move(smaller);
    }
    return solution;
  }

  /// Keeps a cure that holds together with the earlier ones. Those that edit one site become one.
  void adopt(Solution solution) {
    Solution all = solution;
    std::vector<Solution> kept;
    for (const Solution &earlier : cures) {
      all = unite(std::move(all), earlier);
      if (shareSite(solution, earlier))
        solution = unite(std::move(solution), earlier);
      else
        kept.push_back(earlier);
    }
    if (!holds(solution) || !holds(all))
      return;
    kept.push_back(std::move(solution));
    cures = std::move(kept);
  }

  const engine::Job &job;
  const Scope &scope;
  EditVerifier &verifier;
  const ir::Kernel &kernel;
  const report::KernelReport &before;
  Validator validator;
  Dependents dependents;
  std::vector<Solution> cures;
};

} // namespace

bool mayHaveFix(const report::KernelReport &result) {
  return llvm::any_of(result.findings, isCurable) || llvm::any_of(result.findings, isIndexFault);
}

void propose(const engine::Job &job, report::KernelReport &result,
             const engine::Resources &resources, const Scope &scope, std::stop_token stop) {
  result.fixes.clear();
  if (!mayHaveFix(result))
    return;
  EditVerifier verifier(job, resources, scope, std::move(stop));
  if (const ir::Kernel *kernel = findKernel(verifier.translation(), result))
    result.fixes = Search(job, scope, verifier, *kernel, result).run();
}

} // namespace gpuproof::fix
