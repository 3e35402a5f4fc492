// Searches for changes to the source that are proved to cure races.
#include "fix/Fix.h"

#include "fix/Candidates.h"
#include "fix/Readers.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::fix {
namespace {

using result::Finding;

/// One finding may stand for several races, each of which needs a barrier of its own.
constexpr unsigned MaxSites = 3;
/// The search for a kernel's fixes takes up no further candidate after this many verifications, or
/// once it has had this many times the processor time that one may take.
constexpr size_t MaxTrials = 100;
constexpr unsigned MaxTimeouts = 2;

struct Cure {
  Patch patch;
  /// Of the kernel as it is, and those that came to light on the way.
  Findings races;
};

Cure unite(Cure cure, const Cure &more) {
  cure.patch = unite(std::move(cure.patch), more.patch);
  llvm::append_range(cure.races, more.races);
  return cure;
}

bool shareSite(const Cure &a, const Cure &b) {
  return std::ranges::find_first_of(a.patch, b.patch, {}, &Change::site, &Change::site) !=
         a.patch.end();
}

class Search {
public:
  Search(const engine::Job &job, const Scope &scope, Trials &trials, const ir::Kernel &kernel,
         const report::KernelReport &before)
      : job(job), scope(scope), trials(trials), kernel(kernel), before(before),
        judge(trials, kernel, before), readers(job, trials, scope) {}

  std::vector<report::Fix> run() {
    for (const Finding &race : llvm::make_filter_range(before.findings, isCurable))
      if (!isCuredAlready(race))
        if (auto cure = extend({{}, {&race}}, race, MaxSites))
          adopt(prune(std::move(*cure)));

    std::vector<report::Fix> fixes;
    for (const Cure &cure : cures) {
      report::Fix &fix = fixes.emplace_back(spell(cure.patch, kernel.language));
      for (const auto [index, finding] : llvm::enumerate(before.findings))
        if (llvm::is_contained(cure.races, &finding))
          fix.cures.push_back(index);
    }
    return fixes;
  }

private:
  Edits editsOf(const Cure &cure) const { return spell(cure.patch, kernel.language).edits; }
  bool holds(const Cure &cure) {
    const Edits edits = editsOf(cure);
    return judge.accepts(edits, cure.races) && readers.accept(edits, cure.races);
  }

  bool isCuredAlready(const Finding &race) {
    for (Cure &cure : cures)
      if (Cure wider = unite(cure, {{}, {&race}}); holds(wider)) {
        cure = std::move(wider);
        return true;
      }
    return false;
  }

  /// Adds to `start` a site that cures `race`, and if that is not enough, further `sites`.
  std::optional<Cure> extend(const Cure &start, const Finding &race, unsigned sites) {
    const Race accesses(race);
    const auto isUnmoved = [&](const Finding *other) {
      return isAlike(*other, race) && Race(*other).goesRoundLoop == accesses.goesRoundLoop;
    };
    std::vector<std::pair<Cure, const Finding *>> promising;
    for (const Patch &patch :
         candidatesFor(accesses, kernel, trials.translation(), trials.path())) {
      if (trials.count() >= MaxTrials || trials.time() > MaxTimeouts * job.settings.verify.timeout)
        return std::nullopt;
      if (!scope.mayEdit(job, positionOf(patch.front().site).file))
        continue;
      Cure cure = unite(start, {patch, {&race}});
      const report::KernelReport *after = trials.run(kernel, editsOf(cure));
      if (after == nullptr)
        continue;
      if (holds(cure))
        return cure;
      const Findings rest = judge.objectionsTo(*after, cure.races);
      if (sites > 1 && !rest.empty() && llvm::none_of(rest, isUnmoved) &&
          llvm::all_of(llvm::make_pointee_range(rest), isCurable))
        promising.emplace_back(std::move(cure), rest.front());
    }
    for (const auto &[cure, next] : promising)
      if (auto complete = extend(cure, *next, sites - 1))
        return complete;
    return std::nullopt;
  }

  /// Drops each barrier and flag that is not needed.
  Cure prune(Cure cure) {
    for (const Change &change : Patch(cure.patch)) {
      Cure smaller = cure;
      std::erase(smaller.patch, change);
      if (!smaller.patch.empty() && holds(smaller))
        cure = std::move(smaller);
    }
    return cure;
  }

  /// Keeps a cure that holds together with the earlier ones. Those that edit one site become one.
  void adopt(Cure cure) {
    Cure all = cure;
    std::vector<Cure> kept;
    for (const Cure &earlier : cures) {
      all = unite(std::move(all), earlier);
      if (shareSite(cure, earlier))
        cure = unite(std::move(cure), earlier);
      else
        kept.push_back(earlier);
    }
    if (!holds(cure) || !holds(all))
      return;
    kept.push_back(std::move(cure));
    cures = std::move(kept);
  }

  const engine::Job &job;
  const Scope &scope;
  Trials &trials;
  const ir::Kernel &kernel;
  const report::KernelReport &before;
  Judge judge;
  Readers readers;
  std::vector<Cure> cures;
};

} // namespace

bool mayHaveFix(const report::KernelReport &result) {
  return llvm::any_of(result.findings, isCurable);
}

void propose(const engine::Job &job, report::KernelReport &result,
             const engine::Resources &resources, const Scope &scope, std::stop_token stop) {
  result.fixes.clear();
  if (!mayHaveFix(result))
    return;
  Trials trials(job, resources, std::move(stop));
  if (const ir::Kernel *kernel = findKernel(trials.translation(), result))
    result.fixes = Search(job, scope, trials, *kernel, result).run();
}

} // namespace gpuproof::fix
