// Which threads a barrier or collective names, as formulas over the two threads' ids.
#pragma once

#include "prover/trace/Trace.h"

namespace gpuproof::prover {

/// A block, a cluster or the grid.
Participants allOf(const Launch &launch, ir::GroupKind kind);

/// The aligned run of `size` threads around the caller.
Participants alignedRun(const Launch &launch, ir::GroupKind kind, Term size);

/// The lanes of the caller's warp whose bits are set in `mask`.
Participants lanesOf(const Launch &launch, Term mask);

/// That the bit of `lane` is set in `mask`.
Term hasLane(Term mask, Term lane);

/// The lane whose value a shuffle gives to `lane`.
Term sourceLane(ir::CollectiveKind shuffle, Term lane, Term source, Term width);

} // namespace gpuproof::prover
