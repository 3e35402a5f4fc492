// Brings together all threads of a block, a cluster or the grid.
#pragma once

#include "interpreter/sync/Rendezvous.h"

namespace gpuproof::interpreter {

/// Passes whatever rendezvous and waits in the cluster are complete, short of a grid barrier. A
/// copy is given up at `lastStep`.
Progress releaseWaiters(Machine &machine, Cluster &cluster, uint64_t lastStep);

/// For a cluster that `releaseWaiters` could not move: the first of its threads, if all wait at one
/// grid barrier.
const Thread *findGridBarrier(const Cluster &cluster);
/// Of the blocks of a cluster or of the grid, all of which wait at it.
void passBarrier(Machine &machine, llvm::ArrayRef<Block *> blocks);

/// For a cluster whose threads all wait or have exited, and that `releaseWaiters` could not move.
void reportDeadlock(Machine &machine, const Cluster &cluster);

} // namespace gpuproof::interpreter
