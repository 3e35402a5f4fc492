// Compares the findings of a run with the entries of a baseline.
#include "report/Baseline.h"

#include "report/BaselineFile.h"
#include "report/Fingerprint.h"
#include "verify/Verify.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>
#include <map>
#include <set>

namespace gpuproof::report {
namespace {

namespace fs = std::filesystem;
using verify::Finding;
using verify::Result;
using verify::Severity;
using verify::Verdict;

/// Equal for entries that excuse the same thing.
using Key = std::pair<std::string, std::string>;
using Tally = std::map<Key, size_t>;

Key keyOf(const BaselineEntry &entry) {
  return {entry.file, identityOf(entry.kernel, nameOf(entry.kind), entry.code)};
}

Key kernelKeyOf(const std::string &file, llvm::StringRef kernel) {
  return {file, identityOf(kernel, "", {})};
}

Tally tallyOf(llvm::ArrayRef<BaselineEntry> entries) {
  Tally tally;
  for (const BaselineEntry &entry : entries)
    ++tally[keyOf(entry)];
  return tally;
}

size_t countIn(const Tally &tally, const Key &key) {
  auto found = tally.find(key);
  return found == tally.end() ? 0 : found->second;
}

/// Symbolic links are followed, so that all ways to name a file agree.
fs::path resolve(const std::string &path) {
  std::error_code error;
  fs::path absolute = fs::absolute(path, error).lexically_normal();
  fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? absolute : resolved;
}

/// The entries that a report calls for, in the terms of one baseline file.
class Comparison {
public:
  Comparison(const std::string &path, const BaselineScope &scope, Report &report)
      : folder(resolve(path).parent_path()), scope(scope), report(report) {
    for (const std::string &file : scope.files)
      wholeFiles.insert(relative(file));
    // A kernel is there several times if it has several launches, or its header several users.
    // Those are no further copies of its faults.
    for (const Result &kernel : report.kernels) {
      verified[kernelKeyOf(relative(kernel.position.file), kernel.name)].push_back(&kernel);
      Tally own;
      for (BaselineEntry &entry : entriesOf(kernel))
        if (Key key = keyOf(entry); ++own[key] > needed[key]) {
          ++needed[key];
          current.push_back(std::move(entry));
        }
    }
  }

  /// Takes the obsolete entries out of `entries`, and returns them.
  std::vector<BaselineEntry> removeObsolete(std::vector<BaselineEntry> &entries) const {
    std::vector<BaselineEntry> obsolete;
    Tally seen;
    for (BaselineEntry &entry : std::exchange(entries, {})) {
      Key key = keyOf(entry);
      bool isObsolete = ++seen[key] > countIn(needed, key) && wouldMeet(entry);
      (isObsolete ? obsolete : entries).push_back(std::move(entry));
    }
    return obsolete;
  }

  /// Those that are there already keep their spelling, and so stay out of a diff.
  void addMissing(std::vector<BaselineEntry> &entries) const {
    Tally listed = tallyOf(entries);
    Tally seen;
    for (const BaselineEntry &entry : current)
      if (Key key = keyOf(entry); ++seen[key] > countIn(listed, key))
        entries.push_back(entry);
  }

  void markKnown(llvm::ArrayRef<BaselineEntry> entries) {
    Tally listed = tallyOf(entries);
    for (Result &kernel : report.kernels)
      if (kernel.verdict != Verdict::Proved)
        markKnown(kernel, listed);
  }

private:
  std::string relative(const std::string &path) const {
    return asUtf8(resolve(path).lexically_relative(folder).generic_string());
  }

  BaselineEntry entryOf(const Result &kernel, EntryKind kind, Code code = {}) const {
    return {relative(kernel.position.file), asUtf8(kernel.name), kind, std::move(code)};
  }

  std::vector<BaselineEntry> faultsOf(const Result &kernel, const Finding &finding) {
    std::vector<BaselineEntry> entries;
    if (finding.severity == Severity::Error)
      for (Code &code : codeOf(finding, sources))
        entries.push_back(entryOf(kernel, std::get<ir::Check>(finding.kind), std::move(code)));
    return entries;
  }

  /// Warnings share one entry, since which of them a kernel gets varies with the solver's luck and
  /// the machine's speed.
  static std::optional<Verdict> doubtAbout(const Result &kernel) {
    if (kernel.verdict == Verdict::Conditional || kernel.verdict == Verdict::Unknown)
      return kernel.verdict;
    if (std::ranges::count(kernel.findings, Severity::Warning, &Finding::severity) > 0)
      return Verdict::Unknown;
    return std::nullopt;
  }

  std::vector<BaselineEntry> entriesOf(const Result &kernel) {
    std::vector<BaselineEntry> entries;
    for (const Finding &finding : kernel.findings)
      llvm::append_range(entries, faultsOf(kernel, finding));
    if (std::optional<Verdict> doubt = doubtAbout(kernel))
      entries.push_back(entryOf(kernel, *doubt));
    return entries;
  }

  void markKnown(Result &kernel, const Tally &listed) {
    std::optional<Verdict> doubt = doubtAbout(kernel);
    // From unknown to conditional is progress, and the other way a proof is lost.
    kernel.isKnown = !doubt || listed.contains(keyOf(entryOf(kernel, *doubt))) ||
                     listed.contains(keyOf(entryOf(kernel, Verdict::Unknown)));
    bool areWarningsKnown = kernel.isKnown;
    Tally used;
    for (size_t index : inSourceOrder(kernel)) {
      Finding &finding = kernel.findings[index];
      if (finding.severity == Severity::Note)
        continue;
      finding.isKnown = finding.severity == Severity::Error || areWarningsKnown;
      for (const BaselineEntry &entry : faultsOf(kernel, finding))
        if (Key key = keyOf(entry); ++used[key] > countIn(listed, key))
          finding.isKnown = false;
      kernel.isKnown &= finding.isKnown;
    }
  }

  /// Whether the run would have found what the entry excuses, were it still there.
  bool wouldMeet(const BaselineEntry &entry) const {
    auto kernels = verified.find(kernelKeyOf(entry.file, entry.kernel));
    if (kernels == verified.end())
      // An error anywhere, as in a header, may be why a kernel has no verdict.
      return report.errors.empty() && (wholeFiles.contains(entry.file) || isDeleted(entry.file));
    const auto *check = std::get_if<ir::Check>(&entry.kind);
    if (check == nullptr)
      return llvm::all_of(verify::Options().checks,
                          [&](ir::Check each) { return llvm::is_contained(scope.checks, each); });
    return llvm::all_of(kernels->second, [&](const Result *kernel) {
      return (llvm::is_contained(scope.checks, *check) ||
              llvm::is_contained(kernel->checks, *check)) &&
             std::ranges::count(kernel->findings, verify::FindingKind(verify::Shortfall::Limit),
                                &Finding::kind) == 0;
    });
  }

  bool isDeleted(const std::string &file) const {
    fs::path path = (folder / file).lexically_normal();
    std::error_code error;
    return !fs::exists(path, error) && !error &&
           llvm::any_of(scope.folders, [&](const std::string &searched) {
             return *path.lexically_relative(resolve(searched)).begin() != "..";
           });
  }

  fs::path folder;
  const BaselineScope &scope;
  Report &report;
  SourceFiles sources{report.unsavedFiles};
  std::set<std::string> wholeFiles;
  std::map<Key, std::vector<const Result *>> verified;
  std::vector<BaselineEntry> current;
  Tally needed;
};

} // namespace

void applyBaseline(const Baseline &baseline, const BaselineScope &scope, Report &report) {
  Comparison comparison(baseline.path, scope, report);
  comparison.markKnown(baseline.entries);
  std::vector<BaselineEntry> entries = baseline.entries;
  report.baseline = {baseline.path, /*wasWritten=*/false, baseline.entries.size(),
                     comparison.removeObsolete(entries)};
}

void writeBaseline(const std::string &path, const BaselineScope &scope, Report &report) {
  Comparison comparison(path, scope, report);
  std::vector<BaselineEntry> entries;
  std::vector<BaselineEntry> obsolete;
  std::optional<frontend::Diagnostic> error = updateBaseline(path, [&](Baseline &baseline) {
    obsolete = comparison.removeObsolete(baseline.entries);
    comparison.addMissing(baseline.entries);
    entries = baseline.entries;
  });
  if (error)
    return report.errors.push_back(*error);
  comparison.markKnown(entries);
  report.baseline = {path, /*wasWritten=*/true, entries.size(), std::move(obsolete)};
}

} // namespace gpuproof::report
