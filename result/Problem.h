// What a finding says. Each comment tells what the finding's sites are, where that is not plain.
#pragma once

#include "ir/Instruction.h"
#include "result/Approximation.h"
#include "result/Hazard.h"
#include "result/RefusedLaunch.h"
#include "result/Witness.h"
#include "support/UnknownReason.h"

namespace gpuproof::result {

// Faults that the interpreter has shown. Their findings have a witness.

/// The primary site races with the first related one. Each further related site is a race that has
/// the same cause.
struct Race {
  struct Conflict {
    std::string element;
    bool bothWrite;
  };
  /// One for each related site.
  std::vector<Conflict> conflicts;
};

/// The first thread waits at the primary site. The related sites, as far as they are known, are the
/// branch at which the second thread leaves it, and where that one is instead.
struct Divergence {
  struct Group {
    ir::GroupKind kind;
    /// A mask of lanes, or the size of a tile.
    uint32_t members;
  };
  DivergenceCause cause;
  /// Whom each of the two threads waits for.
  Group group;
  Group otherGroup;
  bool isAtSameInstruction;
  /// The second thread has exited, which NVIDIA's hardware counts as arriving at this barrier.
  bool isToleratedByHardware;
};

/// A related site is where another thread waits meanwhile.
struct Deadlock {
  /// What the round or phase lacks. Bytes are negative if more have come than were expected.
  uint32_t arrivals;
  int64_t bytes;
};

/// An access to the shared memory of another block of the cluster, which may not be there.
struct AbsentBlock {
  AbsenceCause cause;
  Triple owner;
};

/// An access outside its object. The related site is the object's declaration.
struct OutOfBounds {
  enum class Unit : uint8_t { Element, Byte };
  std::string object;
  /// Empty if only the object's start is known.
  std::optional<int64_t> size;
  Unit unit;
  /// Whether the size is not stated, but is what the items that the grid was rounded up from take.
  bool isPastLastItem = false;
};

/// The exact result of index arithmetic does not fit the type in which it is used.
struct Overflow {
  /// `Add`, `Sub` or `Mul`. A conversion adds 0.
  ir::ExactOperation operation;
  int64_t left;
  int64_t right;
};

struct Misaligned {
  std::string object;
  /// From the object's start.
  int64_t offset;
  uint64_t alignment;
};

/// A subscript outside its dimension. The finding's element names the array, if that is known.
struct BadIndex {
  int64_t index;
  int64_t length;
};

struct BadCoordinate {
  /// Empty if it is not known.
  std::string image;
  uint8_t axis;
  int64_t coordinate;
  int64_t length;
};

struct FailedAssertion {
  /// As the source has it. May be empty.
  std::string condition;
};

struct BadOperand {
  ir::Rule rule;
  int64_t operand;
};

struct AsyncMisuse {
  MisuseCause cause;
  /// Whether the call is a bulk copy out of shared memory.
  bool isBulkStore;
};

/// The primary site is the `covers` directive. The related ones are the two writes of the element,
/// or else the stores that miss it.
struct BadCoverage {
  bool isMissed;
};

/// The primary site reads or declares the value, and the related one uses it. The finding's element
/// names the memory or variable.
struct UndefinedUse {
  UndefinedCause cause;
  Sink sink;
  /// That a shuffle reads, if it is known.
  std::optional<uint32_t> lane;
};

// What keeps a kernel from being proved.

/// A proof obligation that is neither proved nor shown to fail. A related site is where a second
/// thread would be.
struct Unproved {
  /// The counterexample has exact values, and its run ended without the fault. So it is the order
  /// of threads that the prover and the interpreter see differently.
  struct NotReproduced {
    bool operator==(const NotReproduced &) const = default;
  };
  /// The object that the fault would be on. Empty if there is none.
  std::string object;
  bool isBetweenBlocks = false;
  std::variant<NotReproduced, Approximation, UnknownReason, ObstacleCause, Hazard> reason;
  /// What the reason is about, where it has a place or a name.
  std::optional<Position> where = {};
  std::string what = {};
  bool operator==(const Unproved &) const = default;
};

struct Unmodelled {
  /// As the front end names it.
  std::string construct;
  bool operator==(const Unmodelled &) const = default;
};

struct LimitHit {
  enum class Cause : uint8_t {
    Time,
    Memory, ///< `amount` is the limit in megabytes.
    NumberTooLarge,
    AliasPairs, ///< `amount` is the most that are tried.
    UndecidedPreconditions,
    NoCompleteRun,
    OtherInstances, ///< They have used up the time of the template.
  };
  Cause cause;
  uint64_t amount = 0;
  bool operator==(const LimitHit &) const = default;
};

// Notes.

/// Unordered writes that store the same value. A related site is the other write.
struct SameValue {
  std::string object;
  bool operator==(const SameValue &) const = default;
};

/// The site is a barrier before which a thread may return.
struct EarlyReturn {
  bool operator==(const EarlyReturn &) const = default;
};

/// The site is an `allow` directive that matches no finding.
struct UnusedAllow {};

using Problem = std::variant<Unmodelled, LimitHit, Unproved, SameValue, EarlyReturn, UnusedAllow,
                             Race, Divergence, Deadlock, AbsentBlock, OutOfBounds, BadIndex,
                             BadCoordinate, FailedAssertion, BadOperand, AsyncMisuse, BadCoverage,
                             UndefinedUse, Overflow, Misaligned, RefusedLaunch>;

} // namespace gpuproof::result
