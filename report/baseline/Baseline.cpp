// Compares the findings of a run with the entries of a baseline.
#include "report/baseline/Baseline.h"

#include "report/baseline/BaselineFile.h"
#include "report/baseline/Fingerprint.h"
#include "report/messages/Verdicts.h"
#include "support/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <filesystem>
#include <map>
#include <set>

namespace gpuproof::report {
namespace {

namespace fs = std::filesystem;
using result::Finding;
using result::Severity;
using result::Verdict;

using KernelKey = std::pair<std::string, std::string>;

KernelKey kernelKeyOf(const BaselineEntry &entry) {
  return {entry.file, identityOf(entry.kernel, "", {})};
}

bool isSameFinding(const BaselineEntry &a, const BaselineEntry &b) {
  return identityOf("", nameOf(a.kind), a.code) == identityOf("", nameOf(b.kind), b.code);
}

bool isSameLaunch(const EntryDetails &a, const EntryDetails &b) {
  const auto textOf = [](const EntryDetails &details) {
    return identityOf(details.parameters, details.launch, {details.launchCode});
  };
  return a.launchFile == b.launchFile && textOf(a) == textOf(b);
}

template <typename T> bool includesAll(const std::vector<T> &all, const std::vector<T> &some) {
  return llvm::all_of(some, [&](const T &each) { return llvm::is_contained(all, each); });
}

/// Whether both say the same, whichever kernel code and machine they were written from.
bool isSameEntry(const BaselineEntry &a, const BaselineEntry &b) {
  return kernelKeyOf(a) == kernelKeyOf(b) && isSameFinding(a, b) && a.details && b.details &&
         isSameLaunch(*a.details, *b.details) && a.details->targets == b.details->targets &&
         a.details->conditions == b.details->conditions && a.details->open == b.details->open;
}

/// Warnings share one entry, since which of them a kernel gets varies with the solver's luck.
std::optional<Verdict> entryKindOfWarnings(const KernelReport &kernel) {
  if (kernel.verdict == Verdict::Conditional || kernel.verdict == Verdict::Unknown)
    return kernel.verdict;
  if (std::ranges::count(kernel.findings, Severity::Warning, &Finding::severity) > 0)
    return Verdict::Unknown;
  return std::nullopt;
}

bool metLimit(const KernelReport &kernel) {
  return kernel.ranOutOfTime ||
         llvm::is_contained(llvm::map_range(kernel.findings, std::mem_fn(&Finding::kind)),
                            result::FindingKind(result::Incompleteness::Limit));
}

/// From unknown to conditional is progress, and the other way a proof is lost. At a limit, all
/// kinds were open.
bool excusesWarnings(const BaselineEntry &entry, const KernelReport &kernel) {
  if (entry.kind == EntryKind(Verdict::Conditional))
    return kernel.verdict == Verdict::Conditional &&
           (!entry.details || includesAll(entry.details->conditions, kernel.conditions));
  return entry.kind == EntryKind(Verdict::Unknown) &&
         (!entry.details || includesAll(entry.details->open, kernel.openKinds) ||
          llvm::is_contained(entry.details->open,
                             result::FindingKind(result::Incompleteness::Limit)));
}

std::string launchText(const result::StatedLaunch &launch) {
  std::vector<std::string> parts;
  for (const auto &[name, shape] : {std::pair("block=", launch.block), {"grid=", launch.grid}})
    if (shape)
      parts.push_back(name + llvm::join(llvm::map_range(*shape, describeExtent), ","));
  for (const auto &[name, value] : launch.arguments)
    parts.push_back(name + "=" + toString(value));
  return asUtf8(llvm::join(parts, " "));
}

/// Holds a report against the entries of one baseline file.
class Comparison {
public:
  Comparison(const std::string &path, const BaselineScope &scope, Report &report)
      : folder(fs::path(canonicalPath(path)).parent_path()), scope(scope), report(report),
        sources(report.unsavedFiles) {
    for (const std::string &file : scope.files)
      wholeFiles.insert(relative(file));
    for (const KernelReport &kernel : report.kernels)
      verified[kernelKeyOf(entryOf(kernel, Verdict::Unknown))].push_back(&kernel);
  }

  /// Returns the entries that the run would have met, and did not.
  std::vector<BaselineEntry> markKnown(llvm::ArrayRef<BaselineEntry> entries) {
    std::map<KernelKey, Entries> byKernel;
    for (const BaselineEntry &entry : entries)
      byKernel[kernelKeyOf(entry)].push_back(&entry);
    used.clear();
    for (KernelReport &kernel : report.kernels)
      if (kernel.verdict != Verdict::Proved)
        markKnown(kernel, byKernel[kernelKeyOf(entryOf(kernel, Verdict::Unknown))]);
    std::vector<BaselineEntry> obsolete;
    llvm::copy_if(entries, std::back_inserter(obsolete), [&](const BaselineEntry &entry) {
      return !used.contains(&entry) && wouldMeet(entry);
    });
    return obsolete;
  }

  /// Replaces the entries that the run would have met by those that it calls for.
  void update(std::vector<BaselineEntry> &entries) {
    std::map<KernelKey, std::vector<BaselineEntry>> kept;
    std::map<KernelKey, std::vector<BaselineEntry>> replaced;
    for (BaselineEntry &entry : std::exchange(entries, {}))
      (wouldMeet(entry) ? replaced : kept)[kernelKeyOf(entry)].push_back(std::move(entry));
    // Several files may give a kernel one verdict, which makes no further copies of its faults.
    for (const KernelReport &kernel : report.kernels) {
      const std::vector<BaselineEntry> own = entriesOf(kernel);
      for (BaselineEntry entry : own) {
        const auto isCopy = std::bind_front(isSameEntry, entry);
        std::vector<BaselineEntry> &listed = kept[kernelKeyOf(entry)];
        if (llvm::count_if(listed, isCopy) >= llvm::count_if(own, isCopy))
          continue;
        // What is there already keeps its spelling, and so stays out of a diff.
        for (const BaselineEntry &old : replaced[kernelKeyOf(entry)])
          if (isSameFinding(old, entry))
            entry.code = old.code;
        listed.push_back(std::move(entry));
      }
    }
    for (std::vector<BaselineEntry> &listed : llvm::make_second_range(kept))
      llvm::move(listed, std::back_inserter(entries));
  }

private:
  using Entries = std::vector<const BaselineEntry *>;

  std::string relative(const std::string &path) const {
    return asUtf8(fs::path(canonicalPath(path)).lexically_relative(folder).generic_string());
  }

  BaselineEntry entryOf(const KernelReport &kernel, EntryKind kind, Code code = {}) const {
    return {relative(kernel.position.file), asUtf8(kernel.name), kind, std::move(code)};
  }

  /// One for each of the host's calls that the verdict is about, or one if there are none.
  std::vector<EntryDetails> launchesOf(const KernelReport &kernel) {
    const EntryDetails common{.parameters = asUtf8(kernel.signature),
                              .launch = launchText(kernel.stated),
                              .targets = kernel.targets,
                              .digest = kernel.digest,
                              .ranOutOfTime = kernel.ranOutOfTime};
    std::vector<EntryDetails> launches;
    for (const Position &site : kernel.launchedAt) {
      EntryDetails details = common;
      details.launchFile = relative(site.file);
      details.launchCode = codeOfLine(site, sources);
      if (llvm::none_of(launches, std::bind_front(isSameLaunch, details)))
        launches.push_back(std::move(details));
    }
    return launches.empty() ? std::vector{common} : launches;
  }

  std::vector<BaselineEntry> faultsOf(const KernelReport &kernel, const Finding &finding) {
    std::vector<BaselineEntry> entries;
    if (finding.severity == Severity::Error)
      for (Code &code : codeOf(finding, sources))
        entries.push_back(entryOf(kernel, std::get<ir::Check>(finding.kind), std::move(code)));
    return entries;
  }

  std::vector<BaselineEntry> entriesOf(const KernelReport &kernel) {
    std::vector<BaselineEntry> entries;
    for (EntryDetails &details : launchesOf(kernel)) {
      for (const Finding &finding : kernel.findings)
        for (BaselineEntry &fault : faultsOf(kernel, finding))
          entries.emplace_back(std::move(fault)).details = details;
      if (const std::optional<Verdict> kind = entryKindOfWarnings(kernel)) {
        details.conditions = kernel.conditions;
        if (*kind == Verdict::Unknown)
          details.open = kernel.openKinds;
        entries.emplace_back(entryOf(kernel, *kind)).details = details;
      }
    }
    return entries;
  }

  /// A finding is known if it is listed for each launch and target of the verdict.
  void markKnown(KernelReport &kernel, const Entries &listed) {
    kernel.isKnown = true;
    kernel.knownFindings.clear();
    for (auto [index, finding] : llvm::enumerate(kernel.findings))
      if (finding.severity != Severity::Note)
        kernel.knownFindings.insert(index);
    for (const EntryDetails &launch : launchesOf(kernel))
      for (size_t target = 0; target < std::max<size_t>(kernel.targets.size(), 1); ++target) {
        Entries applying;
        llvm::copy_if(listed, std::back_inserter(applying), [&](const BaselineEntry *entry) {
          return !entry->details ||
                 (isSameLaunch(*entry->details, launch) &&
                  (kernel.targets.empty() ||
                   llvm::is_contained(entry->details->targets, kernel.targets[target])));
        });
        markUnlisted(kernel, std::move(applying));
      }
  }

  void markUnlisted(KernelReport &kernel, Entries listed) {
    // A kernel that has not changed has nothing new, though a limit may have hidden it before.
    const auto unchanged = llvm::find_if(listed, [&](const BaselineEntry *entry) {
      return entry->details && !kernel.digest.empty() && entry->details->digest == kernel.digest;
    });
    const bool differsOnlyInTime =
        unchanged != listed.end() && (kernel.ranOutOfTime || (*unchanged)->details->ranOutOfTime);

    const std::optional<Verdict> kind = entryKindOfWarnings(kernel);
    bool areWarningsKnown = !kind || differsOnlyInTime;
    for (const BaselineEntry *entry : listed)
      if (kind && excusesWarnings(*entry, kernel)) {
        areWarningsKnown = true;
        if (entry->kind == EntryKind(*kind))
          used.insert(entry);
      }
    kernel.isKnown &= areWarningsKnown;

    for (size_t index : inSourceOrder(kernel)) {
      const Finding &finding = kernel.findings[index];
      if (finding.severity == Severity::Warning && !areWarningsKnown)
        kernel.knownFindings.erase(index);
      for (const BaselineEntry &fault : faultsOf(kernel, finding)) {
        const auto entry = llvm::find_if(
            listed, [&](const BaselineEntry *each) { return isSameFinding(*each, fault); });
        if (entry != listed.end()) {
          used.insert(*entry);
          listed.erase(entry);
        } else if (!differsOnlyInTime) {
          kernel.isKnown = false;
          kernel.knownFindings.erase(index);
        }
      }
    }
  }

  /// Whether the run would have seen this launch and these targets, were they still there.
  bool coversLaunchOf(const BaselineEntry &entry, llvm::ArrayRef<const KernelReport *> kernels) {
    if (!entry.details)
      return true;
    const EntryDetails &details = *entry.details;
    return llvm::all_of(
               details.targets,
               [&](const std::string &target) { return scope.targets.contains(target); }) &&
           (details.launchFile.empty() || isWholeOrDeleted(details.launchFile) ||
            llvm::any_of(kernels, [&](const KernelReport *kernel) {
              return llvm::any_of(launchesOf(*kernel), std::bind_front(isSameLaunch, details));
            }));
  }

  /// Whether the run would have found what the entry excuses, were it still there.
  bool wouldMeet(const BaselineEntry &entry) {
    const std::vector<const KernelReport *> &kernels = verified[kernelKeyOf(entry)];
    if (kernels.empty())
      return isWholeOrDeleted(entry.file) && coversLaunchOf(entry, kernels);
    if (!coversLaunchOf(entry, kernels))
      return false;
    const auto *check = std::get_if<ir::Check>(&entry.kind);
    if (check == nullptr)
      return includesAll(scope.checks, ir::defaultChecks());
    return llvm::all_of(kernels, [&](const KernelReport *kernel) {
      return (llvm::is_contained(scope.checks, *check) ||
              llvm::is_contained(kernel->checks, *check)) &&
             !metLimit(*kernel);
    });
  }

  /// An error anywhere, as in a header, may be why a kernel has no verdict.
  bool isWholeOrDeleted(const std::string &file) const {
    return report.errors.empty() && (wholeFiles.contains(file) || isDeleted(file));
  }

  bool isDeleted(const std::string &file) const {
    fs::path path = (folder / file).lexically_normal();
    std::error_code error;
    return !fs::exists(path, error) && !error &&
           llvm::any_of(scope.folders, [&](const std::string &searched) {
             return *path.lexically_relative(canonicalPath(searched)).begin() != "..";
           });
  }

  fs::path folder;
  const BaselineScope &scope;
  Report &report;
  SourceFiles sources;
  std::set<std::string> wholeFiles;
  std::map<KernelKey, std::vector<const KernelReport *>> verified;
  std::set<const BaselineEntry *> used;
};

} // namespace

void applyBaseline(const Baseline &baseline, const BaselineScope &scope, Report &report) {
  report.baseline = {baseline.path, /*wasWritten=*/false, baseline.entries.size(),
                     Comparison(baseline.path, scope, report).markKnown(baseline.entries)};
}

void writeBaseline(const std::string &path, const BaselineScope &scope, Report &report) {
  Comparison comparison(path, scope, report);
  std::vector<BaselineEntry> entries;
  std::vector<BaselineEntry> obsolete;
  std::optional<Diagnostic> error = updateBaseline(path, [&](Baseline &baseline) {
    obsolete = comparison.markKnown(baseline.entries);
    comparison.update(baseline.entries);
    entries = baseline.entries;
  });
  comparison.markKnown(error ? std::vector<BaselineEntry>() : entries);
  if (error)
    return report.errors.push_back(*error);
  report.baseline = {path, /*wasWritten=*/true, entries.size(), std::move(obsolete)};
}

} // namespace gpuproof::report
