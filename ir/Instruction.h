// The instructions of the kernel IR.
//
// A value is 1 to 64 bits with no further type: integers, floats and pointers are told apart only
// by the instructions that use them. Vectors and aggregates have been split into scalars.
#pragma once

#include "ir/Cooperation.h"
#include "ir/Id.h"
#include "ir/Math.h"

#include "llvm/ADT/SmallVector.h"

#include <string>
#include <variant>

namespace gpuproof::ir {

constexpr unsigned PointerWidth = 64;

/// Each comment gives the operands, then the `Instruction::detail` that goes with them.
enum class Opcode : uint8_t {
  // Leaves.
  Constant,  ///< (); Bits
  Parameter, ///< (); ParameterId
  Address,   ///< (); ObjectId. The start of the object. The null pointer is the constant 0.
  Launch,    ///< (); LaunchQuery
  Havoc,     ///< (). Any value, anew for each thread and execution: undef, poison, a clock.
  /// (). Like `Havoc` to the prover, but not free for the interpreter to choose.
  Uncomputed,

  // Integer arithmetic on two operands of the result's width. Division by zero and a shift by the
  // width or more give an unspecified function of the operands.
  Add, ///< (a, b); optionally NoWrap
  Sub, ///< (a, b); optionally NoWrap
  Mul, ///< (a, b); optionally NoWrap
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,

  // Comparisons of integers or pointers, one bit wide.
  Equal,
  ULess,
  SLess,

  ZExt,    ///< (a)
  SExt,    ///< (a)
  Extract, ///< (a); Bits, the lowest bit taken. A truncation starts at bit 0.
  Concat,  ///< (low, high)
  Select,  ///< (condition, ifTrue, ifFalse)
  Phi,     ///< One operand for each of the block's predecessors, in their order.
  Offset,  ///< (pointer, signed 64-bit bytes). Stays with the pointer's object.
  /// (pointer, 32-bit rank). The same place in the shared memory of that block of the cluster.
  MapSharedRank,

  Math,   ///< (operands...); MathFunction
  Opaque, ///< (operands...); Text, a name. A pure function of which nothing more is known.
  /// (operands...); Text, a name. Input that no thread can write, as a function of the operands:
  /// one component of a texel or of a read-only image. Or (image); ImageAxis: its size along that
  /// axis, which is 32 bits wide and positive.
  Sample,
  /// (a). GPUVerify's `__other_int`: what `a` is in the other thread of the pair being checked.
  OtherThread,

  // Effects.
  Load,       ///< (pointer); optionally AtLaunch or AccessMode. Widths in memory are whole bytes.
  Store,      ///< (pointer, value); optionally AccessMode
  Atomic,     ///< (pointer, [operand, [expected]]); AtomicAccess. Gives the old value.
  PixelLoad,  ///< (image, x, y, z); PixelAccess. Coordinates are signed and 32 bits wide.
  PixelStore, ///< (image, x, y, z, value); PixelAccess
  Fence,      ///< (flags); Ordering. Flags are 32 bits of `FenceFlag`.
  /// (flags, [members]); optionally GroupKind, which is otherwise the block, or Unaligned.
  Barrier,
  Collective, ///< (members, ...); Collective. Orders no memory. A block's `members` is 0.
  /// (destination, source, count, destinationStride, sourceStride, event); Bits, the element size
  /// in bytes. All operands are 64 bits wide, and counts and strides are in elements. Starts a
  /// block-wide asynchronous copy. Gives `event`, or a new non-zero event if that is 0.
  WorkGroupCopy,
  /// (events...). Completes the copies of these events and releases the events.
  WaitGroupEvents,
  /// (destination, source, bytes, sourceBytes, group or mbarrier, members); AsyncCopyKind. Starts a
  /// copy of the caller's own, which writes zeros after `sourceBytes`. `members` is 32 bits wide
  /// and the rest 64. A thread's group numbers are signed, and never decrease.
  AsyncCopy,
  /// (group); Completion. Completes the caller's transfers with lower group numbers.
  AsyncWaitGroup,
  /// (). In OpenCL, what lets a thread read the pixels that it has written.
  ProxyFence,
  /// (number, threads), both 32 bits wide; NamedBarrierKind. A round of the block's barrier of that
  /// number ends when so many threads have arrived. Whole warps call it, and each counts as full.
  NamedBarrier,
  /// (mbarrier, 32-bit arrivals). Sets how many arrivals each phase needs, and starts phase 0. It
  /// is a plain write of 8 bytes, and other uses of the mbarrier are atomic accesses to those.
  MbarrierInit,
  /// (mbarrier, arrivals, bytes), the last two 32 bits wide; optionally NoComplete. Expects so many
  /// more bytes in the current phase, then arrives. Gives the parity of that phase, in one bit.
  MbarrierArrive,
  /// (mbarrier, 1-bit parity). Waits until the current phase has the other parity.
  MbarrierWait,
  /// (index, length, [array]). A subscript of one dimension: index < length, both unsigned and 64
  /// bits wide. `array` points to that dimension's first element, and serves only to name it. With
  /// an ImageAxis, it is an image and the index a coordinate.
  CheckIndex,
  /// (condition, operand); Rule. The condition is that the operand keeps to the rule.
  CheckOperand,
  Extent, ///< (signed 64-bit count); ExtentOf. For the whole launch; of several, the largest.
  /// (condition); Precondition. Launches that break it are not considered.
  Require,
  Assume, ///< (condition); Text
  Assert, ///< (condition); Text
  Trap,   ///< (). Ends the launch; what follows it in the IR never runs.
  /// (any...); Text, a noun phrase naming the construct, or OpaqueCall. May have any effect.
  Unsupported,
};

enum FenceFlag : uint8_t { FenceShared = 1, FenceGlobal = 2, FenceImage = 4, FenceAll = 7 };

struct Bits {
  uint64_t value;
  bool operator==(const Bits &) const = default;
};

struct Text {
  std::string value;
  bool operator==(const Text &) const = default;
};

/// A call or inline assembly that is not modelled, but after which the IR is whole: its operands
/// are the arguments, and its results are `Uncomputed`.
struct OpaqueCall {
  std::string construct;
  bool operator==(const OpaqueCall &) const = default;
};

/// Marks the load of a precondition: it reads what memory held at launch and is no access.
struct AtLaunch {
  bool operator==(const AtLaunch &) const = default;
};

enum class AccessMode : uint8_t {
  /// A load through a cache that writes do not reach, as is each read of a CUDA surface. Nothing
  /// orders it after a write of the same launch, not even one of its own thread.
  NonCoherent,
  /// The caller's share of a matrix that its whole warp accesses, between two `Agree`s of that
  /// warp. Any lane may be the one that loads it. A store comes between what the warp does before
  /// and after it, and orders nothing else.
  ByWarp,
};

/// The layers of an array of images lie along the axis after its last.
struct ImageAxis {
  uint8_t axis;
  bool operator==(const ImageAxis &) const = default;
};

/// What an instruction asks of one of its operands.
enum class Rule : uint8_t {
  CopySize,        ///< 4, 8 or 16.
  CopySourceSize,  ///< At most the size of the copy.
  BulkCopySize,    ///< A multiple of 16.
  AlignedCopySize, ///< A multiple of the alignment that its type promises.
  MbarrierCount,   ///< From 1 to 2^20 - 1.
  BarrierNumber,   ///< Below `NamedBarriers`.
  BarrierCount,    ///< A multiple of the warp size.
  MatrixLanes,     ///< The threads in the caller's warp, which must be all 32.
};

/// On whose word something is assumed.
enum class Origin : uint8_t {
  User,     ///< A directive, an attribute or an option.
  Host,     ///< The host code that launches the kernel.
  Recorded, ///< A recorded run of the program.
  Default,  ///< Nobody's: it is taken for granted of every caller.
  Inferred, ///< The verifier proposes it as a condition.
};

/// Whether it is known from a launch that the program really makes.
constexpr bool isFromCaller(Origin origin) {
  return origin == Origin::Host || origin == Origin::Recorded;
}

struct Precondition {
  /// As the user wrote it, or else in the terms of the source.
  std::string text;
  Origin origin = Origin::User;
  bool operator==(const Precondition &) const = default;
};

/// From the front end, `Signed` is LLVM's `nsw`: the source leaves an overflow undefined. After
/// `query::specialize` an overflow is assumed not to happen wherever there is such a mark, and a
/// run in which it does is outside the assumptions.
enum class NoWrap : uint8_t {
  Signed,  ///< The exact result on signed operands fits the width.
  Counter, ///< An unsigned sum or product fits the width while `b`, read as signed, is positive.
};

enum class LaunchValue : uint8_t {
  ThreadId,
  BlockId,
  BlockSize,
  GridSize, ///< In blocks.
  GlobalOffset,
  GlobalId, ///< BlockId * BlockSize + ThreadId + GlobalOffset
  Dimensions,
  ClusterSize,  ///< In blocks. It divides the grid size.
  SubGroupSize, ///< A power of two. The block's last sub-group may be smaller.
};

struct LaunchQuery {
  LaunchValue value;
  uint8_t axis;
  bool operator==(const LaunchQuery &) const = default;
};

enum class AtomicOperation : uint8_t {
  Load,  ///< Takes no operand.
  Store, ///< Its result is unused.
  Exchange,
  CompareExchange,
  Add,
  Sub,
  And,
  Nand,
  Or,
  Xor,
  SMin,
  SMax,
  UMin,
  UMax,
  IncrementWrap, ///< old >= operand ? 0 : old + 1
  DecrementWrap, ///< old == 0 || old > operand ? operand : old - 1
  FloatAdd,
  FloatMin,
  FloatMax,
};

struct AtomicAccess {
  AtomicOperation operation;
  Scope scope;
  MemoryOrder order = MemoryOrder::Relaxed;
  bool operator==(const AtomicAccess &) const = default;
};

struct Collective {
  GroupKind team;
  CollectiveKind exchange;
  /// Of a reduction or scan: one of those from `Add` to `UMax`, or on floats.
  AtomicOperation combination = AtomicOperation::Add;
  bool operator==(const Collective &) const = default;
};

/// One component of a pixel. In OpenCL `x` counts pixels and `span` is 1; in a CUDA surface `x`
/// counts bytes and `span` is the size of the element. The access touches all of [x, x + span).
struct PixelAccess {
  uint8_t span;
  uint8_t component;
  bool operator==(const PixelAccess &) const = default;
};

struct ExtentOf {
  ObjectId object;
  uint64_t elementBytes;
  bool operator==(const ExtentOf &) const = default;
};

using Detail =
    std::variant<std::monostate, Bits, Text, OpaqueCall, ParameterId, ObjectId, LaunchQuery, NoWrap,
                 MathFunction, AtLaunch, Precondition, AtomicAccess, PixelAccess, ExtentOf,
                 Ordering, GroupKind, Collective, AsyncCopyKind, Completion, Unaligned,
                 NamedBarrierKind, NoComplete, AccessMode, ImageAxis, Rule>;

struct Instruction {
  Opcode opcode;
  /// Bits in the result, or 0 if there is none.
  unsigned width = 0;
  llvm::SmallVector<ValueId, 3> operands = {};
  Detail detail = {};
  /// The scalars into which one source access was split share their location.
  LocationId location = {};

  template <typename T> const T &as() const { return std::get<T>(detail); }
  template <typename T> bool has() const { return std::holds_alternative<T>(detail); }
  bool is(AccessMode mode) const { return has<AccessMode>() && as<AccessMode>() == mode; }
};

/// Whether the instruction matters even when its result is unused.
constexpr bool isEffect(Opcode opcode) { return opcode >= Opcode::Load; }

/// What an `Unsupported` instruction stands for.
inline const std::string &constructOf(const Instruction &instruction) {
  return instruction.has<OpaqueCall>() ? instruction.as<OpaqueCall>().construct
                                       : instruction.as<Text>().value;
}

/// Who meets at a barrier, collective, copy or wait.
inline GroupKind groupOf(const Instruction &instruction) {
  if (instruction.has<Collective>())
    return instruction.as<Collective>().team;
  return instruction.has<GroupKind>() ? instruction.as<GroupKind>() : GroupKind::Block;
}

} // namespace gpuproof::ir
