// The reason codes that the interpreter gives, and that findings pass on to the reports.
#pragma once

#include <cstdint>

namespace gpuproof::result {

/// What input holds where a run does not say: memory, samples and `Havoc` values. Each is a fixed
/// function of the place and the seed, shaped by the source type found there.
enum class Fill : uint8_t {
  Zeros,
  Ones,      ///< 1 or 1.0
  Ascending, ///< The element's index, so that buffers are `distinct` and `sorted`.
  Small,     ///< Scattered integers in [0, 8) and floats in (-1, 1).
  Wide,      ///< Scattered integers in [0, 2^16) and floats in (-1000, 1000).
};

/// Why another thread does not join one that waits for its group.
enum class DivergenceCause : uint8_t {
  Exited,
  Elsewhere,
  OtherArguments,
  OtherMask,   ///< It is at a call of the same kind.
  WentPast,    ///< It went on without making the call, and then exited.
  OutsideMask, ///< There is no other thread: the caller's own mask leaves it out.
};

/// Why the block whose shared memory is accessed may not be there.
enum class AbsenceCause : uint8_t { NotStarted, Exited, OutsideCluster };

enum class MisuseCause : uint8_t {
  NeverWaited,
  EventReleased,
  ZeroStride,
  NotStarted,      ///< An mbarrier is used before `mbarrier.init`.
  TooManyArrivals, ///< More than the phase of an mbarrier still expects.
  EndsPhase,       ///< An arrival that is marked `.noComplete`.
  WrongDirection,
  OutlastsBlock,
};

/// Why a value is undefined.
enum class UndefinedCause : uint8_t {
  Memory,
  Variable, ///< One that has no address, so that only its declaration is known.
  // It comes from a lane that:
  MissingLane, ///< The group does not have.
  ExitedLane,
  UnnamedLane, ///< The mask leaves out.
};

/// What an undefined value must not reach.
enum class Sink : uint8_t {
  GlobalMemory,
  Address,
  Branch,
  Operand, ///< Such as a mask or the size of a copy.
};

/// Why a run, or part of it, could not go on.
enum class ObstacleCause : uint8_t {
  /// A `Require`, `Assume`, `NoWrap`, `distinct` or `sorted` does not hold, so the run is no
  /// witness of anything.
  BrokenAssumption,
  Trapped,
  Unsupported,
  /// An address or a branch depends on a value that the interpreter cannot compute.
  UnknownValue,
  /// An access through a null pointer, or one that belongs to no object.
  WildPointer,
  /// It showed a fault of another kind, after which it proves nothing.
  OtherFault,
  OutOfSteps,
};

} // namespace gpuproof::result
