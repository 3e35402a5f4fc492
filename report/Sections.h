// Which verdicts a report for people shows as one.
#pragma once

#include "report/Report.h"

namespace gpuproof::report {

/// For each finding, the first that shows the same fault.
using FirstOccurrences = std::map<const result::Finding *, const result::Finding *>;

FirstOccurrences firstOccurrencesIn(const Report &report);

/// Verdicts that are the same, and have just the same findings.
struct Section {
  std::vector<const KernelReport *> results;
  /// How many instances their template has, if it has so many that they are only counted.
  std::optional<size_t> instances;
};

std::vector<Section> sectionsOf(const Report &report, const FirstOccurrences &first);

} // namespace gpuproof::report
