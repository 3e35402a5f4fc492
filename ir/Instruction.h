// An instruction of the kernel IR, and the details that go with its opcode.
//
// A value is 1 to 64 bits with no further type: integers, floats and pointers are told apart only
// by the instructions that use them. Vectors and aggregates have been split into scalars.
#pragma once

#include "ir/Cooperation.h"
#include "ir/Id.h"
#include "ir/Math.h"
#include "ir/Opcode.h"

#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <string>
#include <variant>

namespace gpuproof::ir {

constexpr unsigned PointerWidth = 64;

enum FenceFlag : uint8_t { FenceShared = 1, FenceGlobal = 2, FenceImage = 4, FenceAll = 7 };

using NoDetail = std::monostate;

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
  /// The name of a function with no body that takes and gives only numbers, and so may be pure. Its
  /// results are `Opaque`. Empty for any other call.
  std::string function = {};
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

struct ExactOperation {
  Opcode opcode;
  uint8_t width;
  bool isSigned;
  bool operator==(const ExactOperation &) const = default;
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
  /// A rank, such as a lane's number, is computed from all three axes though its reader names none.
  /// Its y and z parts have this mark, and do not count as reads of their axes.
  bool isPartOfRank = false;
  /// The mark does not change which value it is.
  bool operator==(const LaunchQuery &other) const {
    return value == other.value && axis == other.axis;
  }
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
  GroupKind group;
  CollectiveKind kind;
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
    std::variant<NoDetail, Bits, Text, OpaqueCall, ParameterId, ObjectId, LaunchQuery, NoWrap,
                 MathFunction, AtLaunch, Precondition, AtomicAccess, PixelAccess, ExtentOf,
                 Ordering, GroupKind, Collective, AsyncCopyKind, Completion, Unaligned,
                 NamedBarrierKind, NoComplete, AccessMode, ImageAxis, Rule, ExactOperation>;

/// The access of the source, such as that of a `float4`, of which a load or store is one scalar.
struct AccessShape {
  /// Of the scalar within the whole.
  uint32_t offset;
  uint32_t bytes;
  /// What the source's type or instruction asks of the address of the whole.
  uint32_t alignment;
  bool operator==(const AccessShape &) const = default;
};

struct Instruction {
  Opcode opcode;
  /// Bits in the result, or 0 if there is none.
  unsigned width = 0;
  llvm::SmallVector<ValueId, 3> operands = {};
  Detail detail = {};
  /// The scalars into which one source access was split share their location.
  LocationId location = {};
  /// Of a load or store, unless that is a whole scalar which is aligned to its size.
  std::optional<AccessShape> shape = {};

  template <typename T> const T &as() const { return std::get<T>(detail); }
  template <typename T> bool has() const { return std::holds_alternative<T>(detail); }
  bool is(AccessMode mode) const { return has<AccessMode>() && as<AccessMode>() == mode; }
};

/// What an `Unsupported` instruction stands for.
inline const std::string &constructOf(const Instruction &instruction) {
  return instruction.has<OpaqueCall>() ? instruction.as<OpaqueCall>().construct
                                       : instruction.as<Text>().value;
}

/// Who meets at a barrier, collective, copy or wait.
inline GroupKind groupOf(const Instruction &instruction) {
  if (instruction.has<Collective>())
    return instruction.as<Collective>().group;
  return instruction.has<GroupKind>() ? instruction.as<GroupKind>() : GroupKind::Block;
}

} // namespace gpuproof::ir
