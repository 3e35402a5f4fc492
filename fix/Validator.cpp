// Decides whether edits are proved to cure faults and to do no harm.
//
// A report leaves out what another finding explains, so a finding that is missing from it is not
// thereby refuted. Each claim here rests on a verdict of `proved` or `conditional` instead.
#include "fix/Validator.h"

#include "fix/Candidates.h"
#include "fix/Indices.h"
#include "fix/Race.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::fix {
namespace {

using report::KernelReport;
using result::Finding;
using result::Verdict;
using Mode = EditVerifier::Mode;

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

/// A conditional verdict will do, unless it is one of the `faults` that needs the condition.
bool rulesOut(const KernelReport &result, const Findings &faults) {
  return (result.verdict == Verdict::Proved || result.verdict == Verdict::Conditional) &&
         llvm::none_of(faultsOf(result),
                       [&](const Finding &each) { return isAmong(each, faults); });
}

/// One finding stands for all the faults of its kind that an index has. A new condition may excuse
/// what the edit has caused, such as a read of what a skipped thread did not write.
bool rulesOutKinds(const KernelReport &result, const Findings &faults, const KernelReport &before) {
  return rulesOut(result, faults) && llvm::all_of(faultsOf(result), [&](const Finding &each) {
           return hasFinding(before, each) &&
                  std::ranges::count(faults, each.kind, &Finding::kind) == 0;
         });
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
std::optional<Edit> suppressionFor(const Finding &other, const Findings &races) {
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
bool provesNoDivergence(EditVerifier &verifier, const ir::Kernel &affected, const Edits &edits) {
  const auto diverges = [](const Finding &finding) {
    return finding.kind == result::FindingKind(ir::Check::Divergence);
  };
  const KernelReport *after = verifier.run(affected, edits);
  if (after == nullptr || after->verdict != Verdict::Proved ||
      !llvm::is_contained(after->checks, ir::Check::Divergence))
    after = verifier.run(affected, edits, Mode::Divergence);
  if (after == nullptr)
    return false;
  if (after->verdict != Verdict::Conditional)
    return after->verdict == Verdict::Proved && llvm::none_of(after->findings, diverges);
  const KernelReport *unedited = verifier.run(affected, {}, Mode::Divergence);
  return unedited != nullptr && unedited->conditions == after->conditions;
}

bool isNoWorse(EditVerifier &verifier, const ir::Kernel &other, const Edits &edits) {
  const KernelReport *after = verifier.run(other, edits);
  if (after == nullptr || after->verdict == Verdict::Proved)
    return after != nullptr;
  const KernelReport *unedited = verifier.run(other, {});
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

Findings Validator::remainingFindings(const KernelReport &after, const Findings &faults) const {
  Findings remaining;
  // The bug may have hidden that the kernel needs a condition.
  if (!rulesOut(after, faults))
    for (const Finding &finding : faultsOf(after))
      if (isAmong(finding, faults) || !hasFinding(before, finding))
        remaining.push_back(&finding);
  return remaining;
}

bool Validator::accepts(const Edits &edits, const Findings &faults, size_t validated) {
  return cures(edits, faults) &&
         causesNoRegression(
             verifier, edits,
             functionsOf(llvm::ArrayRef(edits).drop_front(validated), verifier.translation()),
             &kernel);
}

bool Validator::cures(const Edits &edits, const Findings &faults) {
  const KernelReport *after = verifier.run(kernel, edits);
  return after != nullptr && remainingFindings(*after, faults).empty() &&
         provesNoDivergence(verifier, kernel, edits) &&
         (llvm::all_of(llvm::make_pointee_range(faults), isRace)
              ? rulesOut(*after, faults) || provesGone(edits, faults)
              : rulesOutKinds(*after, faults, before));
}

/// Beside other faults, proves the kernel with these set aside.
bool Validator::provesGone(Edits edits, const Findings &races) {
  for (unsigned round = 0; round < MaxRounds; ++round) {
    const KernelReport *result = verifier.run(kernel, edits, Mode::RacesWithinBlocks);
    if (result == nullptr)
      return false;
    if (rulesOut(*result, races))
      return true;
    for (const Finding &other : faultsOf(*result)) {
      auto suppression = isRace(other) ? suppressionFor(other, races) : std::nullopt;
      if (!suppression)
        return false;
      edits.push_back(std::move(*suppression));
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

bool causesNoRegression(EditVerifier &verifier, const Edits &edits, const Functions &edited,
                        const ir::Kernel *skipped) {
  const frontend::Translation &translation = verifier.translation();
  return llvm::none_of(
             edited,
             [&](const EditedFunction &each) { return mayLackCaller(translation, each); }) &&
         llvm::all_of(translation.kernels, [&](const ir::Kernel &kernel) {
           return &kernel == skipped || !runsCodeOf(kernel, edited) ||
                  (provesNoDivergence(verifier, kernel, edits) &&
                   isNoWorse(verifier, kernel, edits));
         });
}

bool curesAlike(EditVerifier &verifier, const Edits &edits, const Functions &edited,
                llvm::ArrayRef<Finding> faults) {
  return llvm::all_of(verifier.translation().kernels, [&](const ir::Kernel &kernel) {
    if (!runsCodeOf(kernel, edited))
      return true;
    if (const KernelReport *after = verifier.run(kernel, edits);
        after && after->verdict == Verdict::Proved)
      return true;
    const KernelReport *before = verifier.run(kernel, {});
    if (before == nullptr)
      return false;
    Findings alike;
    for (const Finding &finding : before->findings)
      if ((isCurable(finding) || isIndexFault(finding)) &&
          llvm::any_of(faults, [&](const Finding &fault) { return isAlike(finding, fault); }))
        alike.push_back(&finding);
    return alike.empty() || Validator(verifier, kernel, *before).cures(edits, alike);
  });
}

} // namespace gpuproof::fix
