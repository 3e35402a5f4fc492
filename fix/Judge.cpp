// Decides whether edits are proved to cure races and to do no harm.
//
// A report leaves out what another finding explains, so a finding that is missing from it is not
// thereby refuted. Each claim here rests on a verdict of `proved` or `conditional` instead.
#include "fix/Judge.h"

#include "fix/Candidates.h"
#include "fix/Race.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::fix {
namespace {

using report::KernelReport;
using result::Finding;
using result::Verdict;
using Question = Trials::Question;

/// How often other races are set aside before the rest of a kernel must be proved.
constexpr unsigned MaxRounds = 6;

auto faultsOf(const KernelReport &result) {
  return llvm::make_filter_range(result.findings, [](const Finding &finding) {
    return finding.severity != result::Severity::Note;
  });
}

bool isAmong(const Finding &finding, const Findings &findings) {
  return llvm::any_of(findings, [&](const Finding *other) { return isAlike(finding, *other); });
}

/// A conditional verdict will do, unless it is one of the `races` that needs the condition.
bool rulesOut(const KernelReport &result, const Findings &races) {
  return (result.verdict == Verdict::Proved || result.verdict == Verdict::Conditional) &&
         llvm::none_of(faultsOf(result), [&](const Finding &each) { return isAmong(each, races); });
}

bool touchesLine(const Finding &finding, const Position &line) {
  const auto passesLine = [&](const result::Site &site) {
    return llvm::any_of(pathOf(site), [&](const Position &position) {
      return position.line == line.line && position.file == line.file;
    });
  };
  return passesLine(finding.primary) || llvm::any_of(finding.related, passesLine);
}

/// An `allow` that sets `other` aside and none of the `races`.
std::optional<Edit> allowanceFor(const Finding &other, const Findings &races) {
  const Race race(other);
  for (const Position &position : llvm::concat<const Position>(race.later, race.earlier))
    if (llvm::none_of(races, [&](const Finding *each) { return touchesLine(*each, position); }))
      return Edit{position, 0, " /* gpuproof: allow race -- another fault */ "};
  return std::nullopt;
}

bool runsCodeOf(const ir::Kernel &kernel, llvm::ArrayRef<EditedFunction> functions) {
  return llvm::any_of(functions, [&](const EditedFunction &function) {
    return llvm::any_of(kernel.locations, [&](const ir::Location &each) {
      return function.body.contains(each.position);
    });
  });
}

/// An error costs a translation the kernels that it bears on, which may run the edited code.
bool mayLackCaller(const frontend::Translation &translation, const EditedFunction &function) {
  return !translation.errors.empty() &&
         (!function.isKernel || llvm::none_of(translation.kernels, [&](const ir::Kernel &kernel) {
           return runsCodeOf(kernel, function);
         }));
}

/// Asked apart where need be, since a condition or an `allow` could cover up for a new barrier.
bool provesNoDivergence(Trials &trials, const ir::Kernel &affected, const Edits &edits) {
  const auto diverges = [](const Finding &finding) {
    return finding.kind == result::FindingKind(ir::Check::Divergence);
  };
  const KernelReport *after = trials.run(affected, edits);
  if (after == nullptr || after->verdict != Verdict::Proved ||
      !llvm::is_contained(after->checks, ir::Check::Divergence))
    after = trials.run(affected, edits, Question::Divergence);
  if (after == nullptr)
    return false;
  if (after->verdict != Verdict::Conditional)
    return after->verdict == Verdict::Proved && llvm::none_of(after->findings, diverges);
  const KernelReport *unedited = trials.run(affected, {}, Question::Divergence);
  return unedited != nullptr && unedited->conditions == after->conditions;
}

bool isNoWorse(Trials &trials, const ir::Kernel &other, const Edits &edits) {
  const KernelReport *after = trials.run(other, edits);
  if (after == nullptr || after->verdict == Verdict::Proved)
    return after != nullptr;
  const KernelReport *unedited = trials.run(other, {});
  if (unedited == nullptr || unedited->verdict == Verdict::Proved)
    return false;
  if (after->verdict == Verdict::Conditional)
    return unedited->verdict != Verdict::Conditional || unedited->conditions == after->conditions;
  // A barrier makes no race, but with one race gone another may come to light.
  const bool raced = llvm::any_of(unedited->findings, isCurable);
  return llvm::all_of(faultsOf(*after), [&](const Finding &finding) {
    return hasFinding(*unedited, finding) || (raced && isCurable(finding));
  });
}

} // namespace

Findings Judge::objectionsTo(const KernelReport &after, const Findings &races) const {
  Findings objections;
  // The bug may have hidden that the kernel needs a condition.
  if (!rulesOut(after, races))
    for (const Finding &finding : faultsOf(after))
      if (isAmong(finding, races) || !hasFinding(before, finding))
        objections.push_back(&finding);
  return objections;
}

bool Judge::accepts(const Edits &edits, const Findings &races, size_t settled) {
  return cures(edits, races) &&
         doesNoHarm(trials, edits,
                    functionsOf(llvm::ArrayRef(edits).drop_front(settled), trials.translation()),
                    &kernel);
}

bool Judge::cures(const Edits &edits, const Findings &races) {
  const KernelReport *after = trials.run(kernel, edits);
  return after != nullptr && objectionsTo(*after, races).empty() &&
         provesNoDivergence(trials, kernel, edits) &&
         (rulesOut(*after, races) || provesGone(edits, races));
}

/// Beside other faults, proves the kernel with these set aside.
bool Judge::provesGone(Edits edits, const Findings &races) {
  for (unsigned round = 0; round < MaxRounds; ++round) {
    const KernelReport *result = trials.run(kernel, edits, Question::RacesWithinBlocks);
    if (result == nullptr)
      return false;
    if (rulesOut(*result, races))
      return true;
    for (const Finding &other : faultsOf(*result)) {
      auto allowance = isRace(other) ? allowanceFor(other, races) : std::nullopt;
      if (!allowance)
        return false;
      edits.push_back(std::move(*allowance));
    }
  }
  return false;
}

Functions functionsOf(llvm::ArrayRef<Edit> edits, const frontend::Translation &translation) {
  Functions functions;
  for (const Edit &edit : edits)
    if (const frontend::FunctionStructure *function = functionAt(translation, edit.position))
      functions.push_back({function->body, function->isKernel});
  return functions;
}

bool doesNoHarm(Trials &trials, const Edits &edits, const Functions &edited,
                const ir::Kernel *spared) {
  const frontend::Translation &translation = trials.translation();
  return llvm::none_of(
             edited,
             [&](const EditedFunction &each) { return mayLackCaller(translation, each); }) &&
         llvm::all_of(translation.kernels, [&](const ir::Kernel &kernel) {
           return &kernel == spared || !runsCodeOf(kernel, edited) ||
                  (provesNoDivergence(trials, kernel, edits) && isNoWorse(trials, kernel, edits));
         });
}

bool curesAlike(Trials &trials, const Edits &edits, const Functions &edited,
                llvm::ArrayRef<Finding> races) {
  return llvm::all_of(trials.translation().kernels, [&](const ir::Kernel &kernel) {
    if (!runsCodeOf(kernel, edited))
      return true;
    if (const KernelReport *after = trials.run(kernel, edits);
        after && after->verdict == Verdict::Proved)
      return true;
    const KernelReport *before = trials.run(kernel, {});
    if (before == nullptr)
      return false;
    Findings alike;
    for (const Finding &finding : llvm::make_filter_range(before->findings, isCurable))
      if (llvm::any_of(races, [&](const Finding &race) { return isAlike(finding, race); }))
        alike.push_back(&finding);
    return alike.empty() || Judge(trials, kernel, *before).cures(edits, alike);
  });
}

} // namespace gpuproof::fix
