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

/// What holds in all states of a thread.
struct Exploration {
  /// Of the values that were always known.
  llvm::DenseMap<ir::ValueId, ExploredRange> ranges;
  /// The subscripts, pointers and loop variables, whose ranges are worth a fact each.
  llvm::DenseSet<ir::ValueId> indices;
  llvm::DenseSet<ir::BlockId> reached;
};

/// Runs the kernel with ids, arguments, floats and shared data unknown, taking both ways wherever
/// those decide, until no new state turns up. That suits a walk over a constant tree with a private
/// stack, whose invariant is no simple formula. Gives `std::nullopt` if that takes more than so
/// many steps.
std::optional<Exploration> explore(const Facts &facts, size_t steps);

} // namespace gpuproof::analysis
