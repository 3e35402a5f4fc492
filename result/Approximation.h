// Where the prover lets more happen than really can. Each is recorded as it is made, so that an
// `unknown` can name the one that its counterexample rests on.
#pragma once

#include <cstdint>

namespace gpuproof::result {

/// Of several that a counterexample rests on, the first in this list is named: the later ones are
/// in most formulas, and seldom to blame.
enum class Approximation : uint8_t {
  /// Happens-before has few of the edges that a fence or an acquiring or releasing atomic gives.
  FenceOrder,
  /// A variable of a loop has no closed form.
  LoopVariable,
  /// An object may hold anything, as races on it are accepted or program order does not order it.
  UntrackedObject,
  /// What an object holds after threads have written it.
  StoredValue,
  /// A private array, after too many stores or one of another size.
  PrivateArray,
  /// What is loaded from the shared memory of another block, or from an image or surface.
  RemoteValue,
  /// A constant table that is too long to tell its entries apart.
  ConstantTable,
  /// What a shuffle, vote, reduction or scan gives.
  CollectiveResult,
  /// The old value that an atomic gives, or the phase that an arrival at an mbarrier does.
  FetchedValue,
  /// The result of an instruction or function of which no more is modelled than its effects.
  UncomputedResult,
  /// An integer operation whose exact formula is too large, or a count of bits.
  IntegerOperation,
  FloatOperation,
  /// A texel, or the size of an image.
  Sample,
  /// The number that an address is.
  Address,
  /// A value that is undefined or anew in each run, such as a clock's.
  Undefined,
  /// The iteration in which a loop ends.
  TripCount,
  /// Two writes at different offsets are taken to store different bytes.
  PartialOverlap,
};

} // namespace gpuproof::result
