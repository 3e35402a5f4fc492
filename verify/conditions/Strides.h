// What the strides of an index must be at least, for its rows not to overlap.
#pragma once

#include "prover/trace/Trace.h"

#include <map>

namespace gpuproof::verify {

/// The axis of each argument that is a tensor's stride.
using TensorAxes = std::map<smt::Term, int>;

/// An access in one of the layouts that flags choose between.
struct Layout {
  const prover::Event *event;
  /// With the choice of layout.
  smt::Term guard;
  /// Without the choices that the guard decides.
  smt::Term offset;

  smt::Integer bytes() const { return accessOf(*event).bytes; }
};

struct LeastStride {
  /// An argument, or a product of several.
  smt::Term stride;
  /// A polynomial in what is the same throughout the launch.
  smt::Term bound;
};

/// What keeps the rows of some writes apart.
struct Strides {
  std::vector<LeastStride> least;
  /// The argument that rows run up to, if they do so by whole vectors, and the width of those.
  std::optional<std::pair<smt::Term, smt::Integer>> multiple;
};

/// The largest value of `index`: what the guard keeps its parts below, or else what the launch or
/// their form does. It still varies if some part has no such bound.
smt::Term largestOf(smt::Term index, smt::Term guard, const prover::Launch &launch);

/// A polynomial with no quotients that is at least `extent / unit`, if no atom is negative.
smt::Term roundedUp(smt::Term extent, smt::Integer unit);

std::vector<Layout> layoutsOf(const prover::Event &access);

/// The part of an offset that differs between threads or iterations.
smt::Term movingPartOf(smt::Term offset);

/// Reads the offsets of `writes`, which have the same moving part, as sums of indices, each times a
/// product of `arguments`.
Strides leastStrides(const prover::Launch &launch, llvm::ArrayRef<Layout> writes,
                     llvm::ArrayRef<smt::Term> arguments, const TensorAxes &axes);

} // namespace gpuproof::verify
