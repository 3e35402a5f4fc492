// Brings together all threads of a block, a cluster or the grid.
#pragma once

#include "interpreter/Meetings.h"

namespace gpuproof::interpreter {

/// Passes whatever meetings and waits in the cluster are complete, short of a grid barrier. A copy
/// is given up at `lastStep`.
Progress settle(Machine &machine, Cluster &cluster, uint64_t lastStep);

/// For a cluster that `settle` could not move: the first of its threads, if all wait at one grid
/// barrier.
const Thread *findGridBarrier(const Cluster &cluster);
/// Of the blocks of a cluster or of the grid, all of which wait at it.
void passBarrier(Machine &machine, llvm::ArrayRef<Block *> blocks);

/// For a cluster whose threads all wait or have exited, and that `settle` could not move.
void reportDeadlock(Machine &machine, const Cluster &cluster);

} // namespace gpuproof::interpreter
