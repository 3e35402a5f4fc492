// What would fix a fault, or help the verifier.
#pragma once

#include "ir/Kernel.h"
#include "ir/Loss.h"

namespace gpuproof::result {

/// The remedy that goes with the finding's problem, if there is one.
struct UsualRemedy {};

/// The likely mistake behind a race. Each kind that cites an instruction says which.
struct RaceAdvice {
  enum class Kind : uint8_t {
    SameAddress,
    // Within a block.
    NoBarrier,
    BarrierLacksFlag, ///< The barrier.
    NarrowBarrier,    ///< The barrier, which leaves out one of the threads.
    NoArrivalBetween,
    OnlyInLockStep,
    UnorderedMbarrierInit,
    // Between blocks.
    NoOrderBetweenBlocks,
    NoClusterBarrier,
    NoGridBarrier,
    NarrowAtomicScope,
    NarrowFence, ///< The fence, whose scope is the block.
    NoRelease,   ///< The atomic that hands the data over, as for the next two.
    NoAcquire,
    NoReleaseOrAcquire,
    // With a copy in flight.
    NoWaitForEvent,
    NoWaitForPhase,
    NoWaitForWrites,
    NoWaitForGroup,
    NoBarrierAfterWait,
    NoWaitAndBarrier,
    // With a read that bypasses the ordinary path to memory.
    NoProxyFence,
    NoImageFence,
    SurfaceRead,
    ReadOnlyLoad,
  };
  Kind kind;
  std::optional<Position> cited;
  ir::Language language;
  ir::Space space;
  /// Whether the two accesses are in different iterations of a loop.
  bool spansIterations;
};

/// The fault depends on what an input buffer holds.
struct DependsOnData {
  std::string buffer;
  /// Whether `distinct` or `sorted` might rule it out.
  bool mayBeDistinct;
};

/// The fault takes a table of indices, offsets or counts with a defect that a caller rules out.
struct NeedsMalformedTable {
  enum class Defect : uint8_t {
    /// Two elements name the same place.
    Repeats,
    OutOfRange,
    /// The kernel searches it.
    Unsorted,
    /// Two of its counters give out the same ticket.
    OverlappingRuns,
    UnlistedCase,
    /// None of its elements ends a loop that nothing else ends.
    NoSentinel,
  };
  std::string table;
  Defect defect;
  /// Only of such a buffer can `distinct`, `sorted` and `values` speak.
  bool isArgumentOfIntegers = false;
};

/// Two threads get the same index from an atomic.
struct DependsOnAtomic {
  Position atomic;
};

/// The fault depends on values that nothing constrains.
struct DependsOnArguments {
  struct BlockCount {
    bool operator==(const BlockCount &) const = default;
  };
  /// Arguments go by their names.
  using Input = std::variant<std::string, BlockCount>;
  std::vector<Input> inputs;
};

/// The race goes away once an argument that nothing bounds, and that only multiplies indices, is
/// large.
struct NeedsSmallStride {
  std::string argument;
};

/// The fault goes away at another value of an input, which the host computes in a way that was not
/// read.
struct NeedsLostValue {
  /// As the kernel calls it.
  std::string input;
  ir::Loss loss;
};

/// The fault shows at a launch that the program may never make.
struct NeedsLostLaunch {
  ir::Loss loss;
};

/// The fault goes away under conditions, but these do not prove the kernel.
struct DependsOnLaunch {};

/// The fault is an `assert(false)` that each run of this instance of a template comes to.
struct NeedsUnsupportedInstance {};

using Advice =
    std::variant<UsualRemedy, RaceAdvice, DependsOnData, DependsOnAtomic, DependsOnArguments,
                 NeedsMalformedTable, NeedsSmallStride, NeedsLostValue, NeedsLostLaunch,
                 DependsOnLaunch, NeedsUnsupportedInstance>;

} // namespace gpuproof::result
