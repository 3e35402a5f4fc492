// What the strides of an index must be at least, for its rows not to overlap.
#pragma once

#include "prover/trace/Trace.h"

namespace gpuproof::verify {

struct LeastStride {
  /// An argument.
  smt::Term stride;
  /// A polynomial in what is the same throughout the launch.
  smt::Term bound;
};

/// The largest value of `index`: what the guard keeps its parts below, or else what the launch or
/// their form does. It still varies if some part has no such bound.
smt::Term largestOf(smt::Term index, smt::Term guard, const prover::Launch &launch);

/// A polynomial with no quotients that is at least `extent / unit`, if no atom is negative.
smt::Term roundedUp(smt::Term extent, smt::Integer unit);

/// Without the choices that its guard decides.
smt::Term plainOffsetOf(const prover::Event &access);

/// Reads the offset of `write` as a sum of indices, each times a product of `strides`. Writes like
/// it start up to `spread` bytes earlier.
std::vector<LeastStride> leastStrides(const prover::Launch &launch, const prover::Event &write,
                                      smt::Integer spread, llvm::ArrayRef<smt::Term> strides);

} // namespace gpuproof::verify
