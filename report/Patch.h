// Shows a fix as the lines that it changes.
#pragma once

#include "report/Excerpt.h"
#include "report/Report.h"

namespace gpuproof::report {

/// Whole lines, without their line breaks.
struct Hunk {
  std::string file;
  /// Of the first line that is removed, or of the one before which lines are added.
  unsigned line;
  std::vector<std::string> removed;
  std::vector<std::string> added;
};

/// In source order. Edits to what cannot be read are left out.
std::vector<Hunk> hunksOf(const Fix &fix, SourceFiles &sources);

/// Where the first edit is.
Position positionOf(const Fix &fix);

} // namespace gpuproof::report
