#include "report/Report.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ErrorHandling.h>

#include <algorithm>

namespace gpuproof::report {
namespace {

using result::Finding;
using result::Verdict;

/// A kernel whose faults are all known may still have a new warning, which is no new bug.
bool hasNewBug(const KernelReport &kernel) {
  auto faults = llvm::make_filter_range(kernel.findings, [](const Finding &finding) {
    return finding.severity == result::Severity::Error;
  });
  return kernel.verdict == Verdict::Bug &&
         (faults.empty() || !llvm::all_of(faults, std::bind_front(&KernelReport::knows, &kernel)));
}

bool isNewlyUnproved(const KernelReport &kernel) {
  return kernel.verdict != Verdict::Proved && !kernel.isKnown;
}

} // namespace

size_t KernelReport::indexOf(const Finding &finding) const {
  assert(findings.data() <= &finding && &finding < findings.data() + findings.size());
  return &finding - findings.data();
}

std::vector<const Fix *> KernelReport::fixesFor(const Finding &finding) const {
  std::vector<const Fix *> curing;
  for (const Fix &fix : fixes)
    if (llvm::is_contained(fix.cures, indexOf(finding)))
      curing.push_back(&fix);
  return curing;
}

TemplateId::TemplateId(Position position, llvm::StringRef instance)
    : position(std::move(position)) {
  // Clang names the type of a lambda by its place.
  while (!(instance = instance.split("(lambda at ").second).empty())
    lambdas += instance.split(')').first;
}

size_t Report::count(Verdict verdict) const {
  return std::ranges::count(kernels, verdict, &KernelReport::verdict);
}

size_t Report::countKnown() const {
  size_t count = 0;
  for (const KernelReport &kernel : kernels)
    count += kernel.knownFindings.size();
  return count;
}

size_t Report::countAllowed() const {
  size_t count = 0;
  for (const KernelReport &kernel : kernels)
    count += llvm::count_if(kernel.findings,
                            [](const Finding &each) { return each.allowedBecause.has_value(); });
  return count;
}

ExitStatus exitStatusOf(const Report &report, FailOn failOn) {
  if (!report.errors.empty())
    return ExitStatus::Error;
  if (llvm::any_of(report.kernels, hasNewBug))
    return ExitStatus::Bug;
  if (failOn == FailOn::Unproved && llvm::any_of(report.kernels, isNewlyUnproved))
    return ExitStatus::Unproved;
  return ExitStatus::Success;
}

llvm::StringRef nameOf(Verdict verdict) {
  switch (verdict) {
  case Verdict::Proved:
    return "proved";
  case Verdict::Bug:
    return "bug";
  case Verdict::Conditional:
    return "conditional";
  case Verdict::Unknown:
    return "unknown";
  }
  llvm_unreachable("invalid verdict");
}

llvm::StringRef nameOf(result::Severity severity) {
  switch (severity) {
  case result::Severity::Error:
    return "error";
  case result::Severity::Warning:
    return "warning";
  case result::Severity::Note:
    return "note";
  }
  llvm_unreachable("invalid severity");
}

llvm::StringRef nameOf(result::Incompleteness kind) {
  switch (kind) {
  case result::Incompleteness::Unsupported:
    return "unsupported";
  case result::Incompleteness::Limit:
    return "limit";
  }
  llvm_unreachable("invalid kind");
}

llvm::StringRef nameOf(result::Need::Kind kind) {
  switch (kind) {
  case result::Need::Kind::Extent:
    return "extent";
  case result::Need::Kind::Size:
    return "size";
  case result::Need::Kind::Alignment:
    return "alignment";
  case result::Need::Kind::Overlap:
    return "overlap";
  }
  llvm_unreachable("invalid kind");
}

llvm::StringRef nameOf(const result::FindingKind &kind) {
  return std::visit([](auto alternative) { return report::nameOf(alternative); }, kind);
}

llvm::StringRef nameOf(const EntryKind &kind) {
  return std::visit([](auto alternative) { return report::nameOf(alternative); }, kind);
}

std::vector<result::FindingKind> allFindingKinds() {
  auto checks = llvm::map_range(ir::allChecks(), std::mem_fn(&ir::CheckInfo::check));
  std::vector<result::FindingKind> kinds(checks.begin(), checks.end());
  kinds.insert(kinds.end(), {result::Incompleteness::Unsupported, result::Incompleteness::Limit});
  return kinds;
}

} // namespace gpuproof::report
