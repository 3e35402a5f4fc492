// OpenCL's work-item functions, barriers, copies, and vector loads and stores.
#include "frontend/builtins/Builtins.h"
#include "frontend/builtins/Synchronisation.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"

namespace gpuproof::frontend {
namespace {

using ir::LaunchValue;
using ir::MathFunction;

Lowered nothing(const Call & /*call*/) { return Scalars{}; }

// The OpenCL C Specification: "Work-Item Functions".

/// `Beyond` is the value for an axis that does not exist.
template <uint64_t Beyond, typename Read> Lowered alongAxis(const Call &call, Read read) {
  Builder &b = call.builder;
  ValueId result = b.constant(64, Beyond);
  for (unsigned axis = 3; axis-- > 0;)
    result = b.select(b.equal(call[0], b.constantLike(call[0], axis)), read(axis), result);
  b.keepAlive(result);
  return Scalars{result};
}

template <LaunchValue Value, uint64_t Beyond> Lowered launchValue(const Call &call) {
  return alongAxis<Beyond>(call,
                           [&](unsigned axis) { return call.builder.launch(Value, axis, 64); });
}

ValueId globalSize(Builder &b, unsigned axis) {
  return b.binary(Opcode::Mul, b.launch(LaunchValue::GridSize, axis, 64),
                  b.launch(LaunchValue::BlockSize, axis, 64));
}

template <bool IsGlobal> Lowered linearId(const Call &call) {
  Builder &b = call.builder;
  ValueId linear = b.constant(64, 0);
  for (unsigned axis = 3; axis-- > 0;) {
    ValueId size = b.launch(LaunchValue::BlockSize, axis, 64);
    ValueId id = b.launch(LaunchValue::ThreadId, axis, 64);
    if (IsGlobal) {
      id = b.binary(Opcode::Add,
                    b.binary(Opcode::Mul, b.launch(LaunchValue::BlockId, axis, 64), size), id);
      size = globalSize(b, axis);
    }
    linear = b.binary(Opcode::Add, b.binary(Opcode::Mul, linear, size), id);
  }
  return Scalars{linear};
}

// "Synchronization Functions", "Legacy Explicit Memory Fence Functions", and "Async Copies From
// Global to Local Memory, Local to Global Memory, and Prefetch".

Lowered barrier(const Call &call) {
  // A scope must be the same in all work-items and hold the group: `memory_scope_work_group`,
  // `_device` or `_all_svm_devices`.
  if (call.arguments.size() == 2 &&
      !llvm::is_contained({1U, 2U, 3U}, call.constantAt(1).value_or(0)))
    return std::nullopt;
  const bool reachesDevice = call.arguments.size() == 2 && call.constantAt(1) != 1U;
  emitScopedBarrier(call.builder, ir::GroupKind::Block, call[0],
                    reachesDevice ? std::optional(ir::Scope::Device) : std::nullopt);
  return Scalars{};
}

/// The old fences have the scope of a work-group.
template <ir::MemoryOrder MemoryOrder> Lowered fence(const Call &call) {
  fenceOwnPixels(call.builder, call[0]);
  emitFence(call.builder, {ir::Scope::Block, MemoryOrder}, call[0]);
  return Scalars{};
}

struct ScalarType {
  std::string_view name;
  unsigned bytes;
};

constexpr auto ScalarTypes = std::to_array<ScalarType>(
    {{"char", 1}, {"double", 8}, {"float", 4}, {"half", 2}, {"int", 4}, {"long", 8}, {"short", 2}});
static_assert(isSorted(ScalarTypes));

/// The size of what a pointer to a built-in type points to, or 0. A 3-vector takes the room of 4.
uint64_t pointeeBytes(llvm::StringRef type) {
  type.consume_front("unsigned ");
  const ScalarType *scalar = findRow(ScalarTypes, type.take_while(llvm::isAlpha));
  uint64_t lanes = 1;
  if (llvm::StringRef count = type.split('[').second; !count.empty())
    count.consumeInteger(10, lanes);
  return scalar != nullptr ? scalar->bytes * llvm::PowerOf2Ceil(lanes) : 0;
}

Lowered asyncCopy(const Call &call) {
  Builder &b = call.builder;
  const uint64_t bytes = pointeeBytes(call.arguments[0].type);
  if (bytes == 0)
    return std::nullopt;
  ValueId destinationStride = b.constant(64, 1);
  ValueId sourceStride = destinationStride;
  if (call.arguments.size() == 5) // The stride applies to the global side.
    (call.arguments[0].isLocalPointer ? sourceStride : destinationStride) = b.resize(call[3], 64);
  const ValueId event = call[call.arguments.size() - 1];
  return Scalars{
      b.emit(Opcode::WorkGroupCopy, 64,
             {call[0], call[1], b.resize(call[2], 64), destinationStride, sourceStride, event},
             ir::Bits{bytes})};
}

Lowered wait(const Call &call) {
  constexpr uint64_t MaxListed = 64;
  Builder &b = call.builder;
  const auto eventAt = [&](ValueId index) { return b.load(b.element(call[1], index, 8), 64); };
  if (const auto count = call.constantAt(0); count && *count <= MaxListed) {
    Scalars events;
    for (uint64_t i = 0; i < *count; ++i)
      events.push_back(eventAt(b.constant(64, i)));
    b.emit(Opcode::WaitGroupEvents, 0, events);
  } else {
    b.repeat(call[0], [&](ValueId index) { b.emit(Opcode::WaitGroupEvents, 0, {eventAt(index)}); });
  }
  return Scalars{};
}

// Those of "Math Functions" that give a second result through a pointer.

template <typename Second>
Lowered withSecondResult(const Call &call, const Scalars &first, Second second) {
  const ValueId pointer = call[call.arguments.size() - 1];
  const Scalars lanes = mapLanes(call, second);
  const uint32_t size = call.builder.widthOf(lanes.front()) / 8;
  const uint32_t bytes = size * lanes.size();
  for (const auto [lane, value] : llvm::enumerate(lanes))
    call.builder.store(
        pointer, value,
        ir::AccessShape{static_cast<uint32_t>(lane * size), bytes, std::bit_ceil(bytes)});
  return first;
}

template <MathFunction Function> ValueId ofFirst(const Lane &l) {
  return l.math(Function, {l.x[0]});
}

Lowered sincos(const Call &call) {
  return withSecondResult(call, mapLanes(call, ofFirst<MathFunction::Sin>),
                          ofFirst<MathFunction::Cos>);
}

/// An unknown function of the lane's operands other than the pointer.
ValueId opaquePart(const Call &call, const Lane &l, llvm::StringRef part, unsigned width) {
  return l.b.emit(Opcode::Opaque, width, llvm::ArrayRef(l.x).drop_back(),
                  ir::Text{(call.name + part).str()});
}

/// What rounding takes away. Of a zero or an infinity, it is the zero of that sign.
template <MathFunction Rounding> ValueId fractionalPart(const Lane &l) {
  const ValueId x = l.x[0];
  const ValueId rest = l.math(MathFunction::Sub, {x, ofFirst<Rounding>(l)});
  const ValueId hasNone = l.b.math(MathFunction::Equal, 1, {x, l.math(MathFunction::Add, {x, x})});
  return l.b.select(hasNone, l.math(MathFunction::CopySign, {l.real(0), x}), rest);
}

Lowered fract(const Call &call) {
  const auto belowOne = [](const Lane &l) {
    const ValueId part = fractionalPart<MathFunction::Floor>(l);
    const ValueId most = l.integer(*l.b.constantOf(l.real(1)) - 1);
    return l.b.select(l.b.math(MathFunction::Less, 1, {most, part}), most, part);
  };
  return withSecondResult(call, mapLanes(call, belowOne), ofFirst<MathFunction::Floor>);
}

Lowered modf(const Call &call) {
  const auto signedPart = [](const Lane &l) {
    return l.math(MathFunction::CopySign, {fractionalPart<MathFunction::Trunc>(l), l.x[0]});
  };
  return withSecondResult(call, mapLanes(call, signedPart), ofFirst<MathFunction::Trunc>);
}

Lowered withInteger(const Call &call) {
  const Scalars first =
      mapLanes(call, [&](const Lane &l) { return opaquePart(call, l, "", l.width); });
  return withSecondResult(call, first,
                          [&](const Lane &l) { return opaquePart(call, l, ".integer", 32); });
}

constexpr auto Functions = std::to_array<Builtin>({
    {"async_work_group_copy", 4, 4, asyncCopy},
    {"async_work_group_strided_copy", 5, 5, asyncCopy},
    {"barrier", 1, 1, barrier},
    {"fract", 2, 2, fract},
    {"frexp", 2, 2, withInteger},
    {"get_enqueued_local_size", 1, 1, launchValue<LaunchValue::BlockSize, 1>},
    {"get_global_id", 1, 1, launchValue<LaunchValue::GlobalId, 0>},
    {"get_global_linear_id", 0, 0, linearId<true>},
    {"get_global_offset", 1, 1, launchValue<LaunchValue::GlobalOffset, 0>},
    {"get_global_size", 1, 1,
     [](const Call &call) {
       return alongAxis<1>(call, [&](unsigned axis) { return globalSize(call.builder, axis); });
     }},
    {"get_group_id", 1, 1, launchValue<LaunchValue::BlockId, 0>},
    {"get_local_id", 1, 1, launchValue<LaunchValue::ThreadId, 0>},
    {"get_local_linear_id", 0, 0, linearId<false>},
    {"get_local_size", 1, 1, launchValue<LaunchValue::BlockSize, 1>},
    {"get_num_groups", 1, 1, launchValue<LaunchValue::GridSize, 1>},
    {"get_work_dim", 0, 0,
     [](const Call &call) -> Lowered {
       return Scalars{call.builder.launch(LaunchValue::Dimensions, 0, 32)};
     }},
    {"lgamma_r", 2, 2, withInteger},
    {"mem_fence", 1, 1, fence<ir::MemoryOrder::AcquireRelease>},
    {"modf", 2, 2, modf},
    {"prefetch", 2, 2, nothing},
    {"read_mem_fence", 1, 1, fence<ir::MemoryOrder::Acquire>},
    {"remquo", 3, 3, withInteger},
    {"sincos", 2, 2, sincos},
    {"wait_group_events", 2, 2, wait},
    {"work_group_barrier", 1, 2, barrier},
    {"write_mem_fence", 1, 1, fence<ir::MemoryOrder::Release>},
});
static_assert(isSorted(Functions));

// "Vector Data Load and Store Functions".

/// The layout in memory of `vload4`, `vstorea_half3_rtz` and their like.
struct VectorAccess {
  VectorAccess(llvm::StringRef suffix, unsigned laneWidth, size_t lanes)
      : isHalf(suffix.contains("_half")), width(isHalf ? 16 : laneWidth),
        stride((suffix.starts_with("a") ? llvm::PowerOf2Ceil(lanes) : lanes) * width / 8),
        bytes(lanes * width / 8), alignment(suffix.starts_with("a") ? stride : width / 8) {}

  ir::AccessShape shapeOf(uint32_t lane) const { return {lane * width / 8, bytes, alignment}; }

  bool isHalf;
  unsigned width;
  uint32_t stride;
  uint32_t bytes;
  uint32_t alignment;
};

Scalars loadVector(const Call &call, llvm::StringRef suffix) {
  Builder &b = call.builder;
  const VectorAccess access(suffix, call.resultWidths[0], call.resultWidths.size());
  const ValueId start = b.element(call[1], call[0], access.stride);
  Scalars result;
  for (const auto [lane, width] : llvm::enumerate(call.resultWidths)) {
    const ValueId value = b.load(start, access.width, access.shapeOf(lane));
    result.push_back(access.isHalf ? b.math(MathFunction::Resize, width, {value}) : value);
  }
  return result;
}

void storeVector(const Call &call, llvm::StringRef suffix) {
  Builder &b = call.builder;
  const Scalars &lanes = call.arguments[0].scalars;
  const VectorAccess access(suffix, b.widthOf(lanes[0]), lanes.size());
  const ValueId start = b.element(call[2], call[1], access.stride);
  const bool roundsToNearest = !suffix.contains("_rt") || suffix.ends_with("_rte");
  for (const auto [lane, given] : llvm::enumerate(lanes)) {
    ValueId value = given;
    if (access.isHalf)
      value = roundsToNearest ? b.math(MathFunction::Resize, 16, {given})
                              : b.emit(Opcode::Opaque, 16, {given}, ir::Text{call.name.str()});
    b.store(start, value, access.shapeOf(lane));
  }
}

} // namespace

Lowered lowerOpenClEffect(const Call &call) {
  llvm::StringRef suffix = call.name;
  if (call.arguments.size() == 2 && !call.resultWidths.empty() && suffix.consume_front("vload"))
    return loadVector(call, suffix);
  if (call.arguments.size() == 3 && suffix.consume_front("vstore")) {
    storeVector(call, suffix);
    return Scalars{};
  }
  if (Lowered result = lowerByTable(Functions, call))
    return result;
  return lowerImageFunction(call);
}

} // namespace gpuproof::frontend
