// Records the findings of an old code base, so that only new ones fail a run.
#pragma once

#include "report/Report.h"

#include <set>

namespace gpuproof::report {

struct Baseline {
  /// As the user gave it.
  std::string path;
  std::vector<BaselineEntry> entries = {};

  /// Whether it was written with `verify::Options::listsEveryFault`, as version 1 was not.
  bool listsEveryFault() const {
    return std::ranges::all_of(entries,
                               [](const BaselineEntry &each) { return each.details.has_value(); });
  }
};

/// What a run looked at. An entry is obsolete only if the run would have met it.
struct BaselineScope {
  /// The checks that were asked of every file.
  std::vector<ir::Check> checks;
  /// Files of which every kernel was to be verified. None if only some kernels were chosen.
  std::vector<std::string> files = {};
  /// Folders that were searched and verified in full, where a file that is gone counts as fixed.
  std::vector<std::string> folders = {};
  std::set<std::string> targets = {};
};

/// An error if the file is missing, damaged or from a later release.
std::variant<Baseline, Diagnostic> readBaseline(const std::string &path);

/// Marks the findings and kernels that the baseline lists as known, and sets `Report::baseline`.
void applyBaseline(const Baseline &baseline, const BaselineScope &scope, Report &report);

/// Brings the file up to date with the report, keeps its entries beyond the scope, and applies it.
/// Several runs may do so at once. A failure is added to the report's errors and changes no file.
void writeBaseline(const std::string &path, const BaselineScope &scope, Report &report);

} // namespace gpuproof::report
