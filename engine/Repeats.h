// Keeps what several files have in common, by way of a header, from being said several times.
#pragma once

#include "report/Report.h"

#include <llvm/ADT/ArrayRef.h>

namespace gpuproof::engine {

/// A file that was compiled, and what came of it.
struct Unit {
  /// Canonical, as are those of `included`.
  std::string path;
  bool mayBePart;
  std::vector<std::string> included;
  report::Report report;
};

/// A file that another includes is seen there with its macros and launches. So its own errors give
/// one warning, and a verdict for any launch makes way for those of that file's launches.
void dropParts(llvm::MutableArrayRef<Unit> units);

/// Leaves each verdict, error and warning in the first report that has it. Also drops a template
/// that has no instance in one report and some in another.
void dropRepeats(std::vector<report::Report> &reports);

} // namespace gpuproof::engine
