// Barriers to insert and fence flags to add, and the edits that write them.
#pragma once

#include "frontend/Structure.h"
#include "report/Report.h"

#include <llvm/ADT/ArrayRef.h>

namespace gpuproof::fix {

/// Where a barrier can be written, or the flags of one that is there.
using Site = std::variant<const frontend::Gap *, const frontend::FenceFlags *>;

const Position &positionOf(const Site &site);

/// Makes the threads wait for each other at a site, for one kind of memory.
struct Change {
  Site site;
  ir::FenceFlag flag;
  bool operator==(const Change &) const = default;
};

/// No change is listed twice.
using Patch = std::vector<Change>;

Patch unite(Patch patch, llvm::ArrayRef<Change> more);

/// It cures nothing yet.
report::Fix toFix(const Patch &patch, ir::Language language);

} // namespace gpuproof::fix
