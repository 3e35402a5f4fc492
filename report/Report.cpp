// All that a run found, as data, and the names that every output format gives to its parts.
#include "report/Report.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ErrorHandling.h>

#include <algorithm>

namespace gpuproof::report {
namespace {

using result::Finding;
using result::Verdict;

size_t countFindings(const Report &report, bool (*test)(const Finding &)) {
  size_t count = 0;
  for (const result::Result &kernel : report.kernels)
    count += llvm::count_if(kernel.findings, test);
  return count;
}

/// A kernel whose faults are all known may still have a new warning, which is no new bug.
bool hasNewBug(const result::Result &kernel) {
  auto faults = llvm::make_filter_range(kernel.findings, [](const Finding &finding) {
    return finding.severity == result::Severity::Error;
  });
  return kernel.verdict == Verdict::Bug &&
         (faults.empty() || !llvm::all_of(faults, std::mem_fn(&Finding::isKnown)));
}

bool isNewlyUnproved(const result::Result &kernel) {
  return kernel.verdict != Verdict::Proved && !kernel.isKnown;
}

} // namespace

size_t Report::count(Verdict verdict) const {
  return std::ranges::count(kernels, verdict, &result::Result::verdict);
}

size_t Report::countKnown() const {
  return countFindings(*this, [](const Finding &finding) { return finding.isKnown; });
}

size_t Report::countAllowed() const {
  return countFindings(*this,
                       [](const Finding &finding) { return finding.allowedBecause.has_value(); });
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

llvm::StringRef nameOf(result::Shortfall shortfall) {
  switch (shortfall) {
  case result::Shortfall::Unsupported:
    return "unsupported";
  case result::Shortfall::Limit:
    return "limit";
  }
  llvm_unreachable("invalid shortfall");
}

llvm::StringRef nameOf(ir::Check check) {
  switch (check) {
  case ir::Check::Race:
    return "race";
  case ir::Check::Divergence:
    return "divergence";
  case ir::Check::Async:
    return "async";
  case ir::Check::Bounds:
    return "bounds";
  case ir::Check::Assertion:
    return "assertion";
  case ir::Check::Coverage:
    return "coverage";
  }
  llvm_unreachable("invalid check");
}

llvm::StringRef nameOf(const result::FindingKind &kind) {
  return std::visit([](auto alternative) { return report::nameOf(alternative); }, kind);
}

llvm::StringRef nameOf(const EntryKind &kind) {
  return std::visit([](auto alternative) { return report::nameOf(alternative); }, kind);
}

std::vector<const result::Fix *> fixesFor(const result::Result &kernel, size_t finding) {
  std::vector<const result::Fix *> fixes;
  for (const result::Fix &fix : kernel.fixes)
    if (llvm::is_contained(fix.cures, finding))
      fixes.push_back(&fix);
  return fixes;
}

} // namespace gpuproof::report
