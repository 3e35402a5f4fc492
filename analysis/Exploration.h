// Finds invariants by visiting every state that a thread's own integers can be in.
#pragma once

#include "analysis/Facts.h"

#include "llvm/ADT/DenseMap.h"

namespace gpuproof::analysis {

/// Of a value read as signed, or of a pointer's offset.
struct ExploredRange {
  int64_t low;
  int64_t high;
};
using ExploredRanges = llvm::DenseMap<ir::ValueId, ExploredRange>;

/// Runs the kernel with ids, arguments, floats and shared data unknown, taking both ways wherever
/// those decide, until no new state turns up. That suits a walk over a constant tree with a private
/// stack, whose invariant is no simple formula. Gives the ranges of the indices and offsets that
/// were always known, or `std::nullopt` if that takes more than so many steps.
std::optional<ExploredRanges> explore(const Facts &facts, size_t steps);

} // namespace gpuproof::analysis
