// The details of the instructions through which threads meet, order memory and copy.
#pragma once

#include "ir/Target.h"

namespace gpuproof::ir {

/// The threads that a barrier or collective names, from the fewest to the most. Threads are ranked
/// by their linear id in the block, and the first three kinds are given by a 32-bit operand,
/// `members`.
enum class GroupKind : uint8_t {
  /// Those of the caller's warp whose bits are set in `members`. A lane that the block does not
  /// have is not waited for, nor is one that exits without going past the call.
  Lanes,
  /// The aligned run of `members` ranks, a power of two, around the caller. Excuses as `Lanes`.
  Tile,
  /// The same run, of which every thread that the block has must come.
  SubGroup,
  Block,
  Cluster,
  Grid,
};

constexpr bool hasMembers(GroupKind group) {
  return group == GroupKind::Lanes || group == GroupKind::Tile || group == GroupKind::SubGroup;
}

/// What a collective gives each caller. A member's *lane* is its place in the warp for
/// `GroupKind::Lanes`, and its place in the group otherwise.
enum class CollectiveKind : uint8_t {
  /// (members, value, source, width). The lanes form segments of `width`, a power of two, and the
  /// result is the value of lane `source % width` of the caller's segment. In a block, `width` is
  /// ignored. The value of a lane that does not take part is arbitrary.
  Shuffle,
  /// As `Shuffle`, from the lane that is `source` below or above, or `lane ^ source`. The caller
  /// gets its own value if that lane is outside its segment or, for `ShuffleXor`, in a later one.
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  Reduce, ///< (members, value). The values of all who take part, combined in no fixed order.
  Scan,   ///< (members, value). Those of the lanes up to the caller's, inclusive.
  Ballot, ///< (members, 1-bit vote). A bit for each lane that takes part and votes yes.
  Match,  ///< (members, value). A bit for each lane that takes part with the caller's value.
  Agree,  ///< (members, arguments...). No result. All must give the same arguments.
  /// (members, which is 0). For `GroupKind::Lanes`, and waits for nobody: the mask of the caller
  /// and of
  /// some other lanes that make this call in the same iteration, all of which get that mask.
  Active,
};

constexpr bool isShuffle(CollectiveKind kind) {
  using enum CollectiveKind;
  return kind == Shuffle || kind == ShuffleUp || kind == ShuffleDown || kind == ShuffleXor;
}

/// The threads towards which an atomic access is atomic, or a fence orders.
enum class Scope : uint8_t { Block, Cluster, Device };

enum class MemoryOrder : uint8_t { Relaxed, Acquire, Release, AcquireRelease };

constexpr bool acquires(MemoryOrder order) {
  return order == MemoryOrder::Acquire || order == MemoryOrder::AcquireRelease;
}
constexpr bool releases(MemoryOrder order) { return order >= MemoryOrder::Release; }

struct Ordering {
  Scope scope;
  MemoryOrder order;
  bool operator==(const Ordering &) const = default;
};

/// What completes a copy.
enum class Completion : uint8_t {
  Group,     ///< An `AsyncWaitGroup` of the thread that started it.
  BulkGroup, ///< The same, for groups that are counted apart.
  /// For `AsyncWaitGroup` only: completes the reads of bulk groups, and not their writes.
  BulkGroupSource,
  Phase, ///< The end of the phase of an mbarrier to which it reports its bytes.
};

/// What makes a copy.
enum class CopyInstruction : uint8_t {
  /// A library's function, which copies between any two spaces.
  Library,
  /// `cp.async`, which copies from global to shared memory.
  CpAsync,
  /// `cp.async.bulk`, which does so too, or in a bulk group the reverse. It is ordered after an
  /// ordinary access only if a `ProxyFence` lies on the way between them.
  CpAsyncBulk,
};

struct AsyncCopyKind {
  Completion completion;
  CopyInstruction instruction;
  /// All threads of a `GroupKind::Tile` of `members` ranks, or of the block if that is 0, make this
  /// call, and any of them may copy any byte. It counts once towards a phase.
  bool isCooperative = false;

  bool isBulk() const { return instruction == CopyInstruction::CpAsyncBulk; }
  /// Whether the source, or else the destination, may lie in shared memory or outside it.
  bool allows(bool isSource, bool isShared) const {
    return instruction == CopyInstruction::Library ||
           isShared == (isSource == (completion == Completion::BulkGroup));
  }
  /// Whether it must be complete before its block exits, if that end lies in shared memory. A
  /// library has no asynchronous means to copy out of there.
  bool mustEndWithBlock(bool isSource) const { return !isSource || isBulk(); }
  bool operator==(const AsyncCopyKind &) const = default;
};

/// Marks a block's barrier that lacks PTX's `.aligned`: it pairs with any other that has the mark.
struct Unaligned {
  bool operator==(const Unaligned &) const = default;
};

struct NamedBarrierKind {
  bool waits = true;
  /// Whether the lanes of a warp must come to the same instruction.
  bool isAligned = true;
  bool operator==(const NamedBarrierKind &) const = default;
};

constexpr unsigned NamedBarriers = 16;

/// Marks an arrival at an mbarrier that must not end its phase.
struct NoComplete {
  bool operator==(const NoComplete &) const = default;
};

} // namespace gpuproof::ir
