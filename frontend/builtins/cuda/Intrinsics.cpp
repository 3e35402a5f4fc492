// LLVM's and NVVM's intrinsics, other than those on floats and on blocks of memory.
#include "frontend/builtins/Builtins.h"
#include "frontend/builtins/Integers.h"
#include "frontend/builtins/Synchronisation.h"

namespace gpuproof::frontend {
namespace {

using namespace integers;
using ir::LaunchValue;
using ir::MathFunction;

using LaneLowering = ValueId (*)(const Lane &);

Lowered nothing(const Call & /*call*/) { return Scalars{}; }
Lowered firstArgument(const Call &call) { return call.arguments[0].scalars; }

/// An intrinsic has its signedness in its name, not in its types.
template <LaneLowering Lower, bool IsSigned = false> Lowered eachLane(const Call &call) {
  return mapLanes(call, [](Lane lane) {
    lane.isSigned = IsSigned;
    return Lower(lane);
  });
}

template <Opcode Operation, LaneLowering Overflows, bool IsSigned>
Lowered withOverflow(const Call &call) {
  if (call.resultWidths.size() != 2)
    return std::nullopt;
  const Lane lane{call.builder, {call[0], call[1]}, call.resultWidths[0], IsSigned, false};
  return Scalars{call.builder.binary(Operation, call[0], call[1]), Overflows(lane)};
}

ValueId shiftLeftPair(const Lane &l) { return funnelLeft(l.b, l.x[0], l.x[1], l.x[2]); }

ValueId shiftRightPair(const Lane &l) {
  const ValueId shift = l.b.binary(Opcode::URem, l.x[2], l.integer(l.width));
  const ValueId mixed =
      funnelLeft(l.b, l.x[0], l.x[1], l.b.binary(Opcode::Sub, l.integer(l.width), shift));
  return l.b.select(l.b.isNonZero(shift), mixed, l.x[1]);
}

ValueId swapBytes(const Lane &l) {
  ValueId result = l.b.extract(l.x[0], 0, 8);
  for (unsigned bit = 8; bit < l.width; bit += 8)
    result = l.b.concat(l.b.extract(l.x[0], bit, 8), result);
  return result;
}

ValueId threeWay(const Lane &l) {
  return l.b.select(l.b.less(l.x[0], l.x[1], l.isSigned), l.integer(~uint64_t{0}),
                    l.b.resize(l.b.less(l.x[1], l.x[0], l.isSigned), l.width));
}

template <Opcode Operation> ValueId combined(const Lane &l) {
  return l.b.binary(Operation, l.x[0], l.x[1]);
}

template <LaneLowering Combine, bool IsSigned = false> Lowered reduceLanes(const Call &call) {
  ValueId result = call[0];
  for (const ValueId lane : llvm::drop_begin(call.arguments[0].scalars))
    result = Combine({call.builder, {result, lane}, call.resultWidths[0], IsSigned, false});
  return Scalars{result};
}

Lowered startLifetime(const Call &call) {
  Builder &b = call.builder;
  if (b.opcodeOf(call[0]) == Opcode::Address)
    b.declare(b.kernel[call[0]].as<ObjectId>());
  return Scalars{};
}

template <Opcode Effect> Lowered effect(const Call &call) {
  call.builder.emit(Effect, 0);
  return Scalars{};
}

// LLVM Language Reference: "Standard C/C++ Library Intrinsics", "Bit Manipulation Intrinsics",
// "Arithmetic with Overflow Intrinsics", "Saturation Arithmetic Intrinsics", "Vector Reduction
// Intrinsics", "Memory Use Markers" and "General Intrinsics".
//
// `llvm.assume` is a promise that the program's meaning does not depend on, so it is not relied on.
constexpr auto Intrinsics = std::to_array<Builtin>({
    {"llvm.abs", 2, 2, eachLane<absolute, true>},
    {"llvm.annotation", 4, 4, firstArgument},
    {"llvm.assume", 1, 1, nothing},
    {"llvm.bitreverse", 1, 1, eachLane<unary<MathFunction::BitReverse>>},
    {"llvm.bswap", 1, 1, eachLane<swapBytes>},
    {"llvm.ctlz", 2, 2, eachLane<unary<MathFunction::LeadingZeros>>},
    {"llvm.ctpop", 1, 1, eachLane<unary<MathFunction::PopCount>>},
    {"llvm.cttz", 2, 2, eachLane<unary<MathFunction::TrailingZeros>>},
    {"llvm.debugtrap", 0, 0, nothing},
    {"llvm.expect", 2, 2, firstArgument},
    {"llvm.expect.with.probability", 3, 3, firstArgument},
    {"llvm.fshl", 3, 3, eachLane<shiftLeftPair>},
    {"llvm.fshr", 3, 3, eachLane<shiftRightPair>},
    {"llvm.invariant.end", 3, 3, nothing},
    {"llvm.invariant.start", 2, 2,
     [](const Call &call) -> Lowered { return freshResult(call, Opcode::Havoc); }},
    {"llvm.is.constant", 1, 1, // The optimiser decides.
     [](const Call &call) -> Lowered { return opaqueResult(call, call.name); }},
    {"llvm.lifetime.end", 1, 1, nothing},
    {"llvm.lifetime.start", 1, 1, startLifetime},
    {"llvm.nvvm.mulhi.i", 2, 2, eachLane<mulHigh, true>},
    {"llvm.nvvm.mulhi.ll", 2, 2, eachLane<mulHigh, true>},
    {"llvm.nvvm.mulhi.ui", 2, 2, eachLane<mulHigh>},
    {"llvm.nvvm.mulhi.ull", 2, 2, eachLane<mulHigh>},
    {"llvm.nvvm.nanosleep", 1, 1, nothing},
    {"llvm.nvvm.texsurf.handle.internal", 1, 1, firstArgument},
    {"llvm.prefetch", 4, 4, nothing},
    {"llvm.ptr.annotation", 5, 5, firstArgument},
    {"llvm.sadd.sat", 2, 2, eachLane<addSaturated, true>},
    {"llvm.sadd.with.overflow", 2, 2, withOverflow<Opcode::Add, addOverflows, true>},
    {"llvm.scmp", 2, 2, eachLane<threeWay, true>},
    {"llvm.smax", 2, 2, eachLane<maximum, true>},
    {"llvm.smin", 2, 2, eachLane<minimum, true>},
    {"llvm.smul.with.overflow", 2, 2, withOverflow<Opcode::Mul, mulOverflows, true>},
    {"llvm.ssub.sat", 2, 2, eachLane<subSaturated, true>},
    {"llvm.ssub.with.overflow", 2, 2, withOverflow<Opcode::Sub, subOverflows, true>},
    {"llvm.trap", 0, 0, effect<Opcode::Trap>},
    {"llvm.uadd.sat", 2, 2, eachLane<addSaturated>},
    {"llvm.uadd.with.overflow", 2, 2, withOverflow<Opcode::Add, addOverflows, false>},
    {"llvm.ubsantrap", 1, 1, effect<Opcode::Trap>},
    {"llvm.ucmp", 2, 2, eachLane<threeWay>},
    {"llvm.umax", 2, 2, eachLane<maximum>},
    {"llvm.umin", 2, 2, eachLane<minimum>},
    {"llvm.umul.with.overflow", 2, 2, withOverflow<Opcode::Mul, mulOverflows, false>},
    {"llvm.usub.sat", 2, 2, eachLane<subSaturated>},
    {"llvm.usub.with.overflow", 2, 2, withOverflow<Opcode::Sub, subOverflows, false>},
    {"llvm.var.annotation", 5, 5, nothing},
    {"llvm.vector.reduce.add", 1, 1, reduceLanes<combined<Opcode::Add>>},
    {"llvm.vector.reduce.and", 1, 1, reduceLanes<combined<Opcode::And>>},
    {"llvm.vector.reduce.mul", 1, 1, reduceLanes<combined<Opcode::Mul>>},
    {"llvm.vector.reduce.or", 1, 1, reduceLanes<combined<Opcode::Or>>},
    {"llvm.vector.reduce.smax", 1, 1, reduceLanes<maximum, true>},
    {"llvm.vector.reduce.smin", 1, 1, reduceLanes<minimum, true>},
    {"llvm.vector.reduce.umax", 1, 1, reduceLanes<maximum>},
    {"llvm.vector.reduce.umin", 1, 1, reduceLanes<minimum>},
    {"llvm.vector.reduce.xor", 1, 1, reduceLanes<combined<Opcode::Xor>>},
});
static_assert(isSorted(Intrinsics));

template <uint64_t Pattern, bool IsInverted = false>
ValueId laneMask(Builder &b, unsigned /*width*/) {
  const ValueId mask = b.binary(Opcode::Shl, b.constant(32, Pattern), laneId(b));
  return IsInverted ? b.complement(mask) : mask;
}

template <LaunchValue Value, unsigned Axis> ValueId coordinate(Builder &b, unsigned /*width*/) {
  return b.launch(Value, Axis, 32);
}

template <Opcode Division, LaunchValue Value, unsigned Axis>
ValueId byCluster(Builder &b, unsigned /*width*/) {
  return b.emit(Division, 32,
                {b.launch(Value, Axis, 32), b.launch(LaunchValue::ClusterSize, Axis, 32)});
}

template <ValueId (*Read)(Builder &)> ValueId rank(Builder &b, unsigned /*width*/) {
  return Read(b);
}

template <Opcode Leaf> ValueId fresh(Builder &b, unsigned width) { return b.emit(Leaf, width); }

struct SpecialRegister {
  std::string_view name;
  ValueId (*read)(Builder &, unsigned width);
};

constexpr uint64_t AllLanes = ~uint64_t{0};

// LLVM's User Guide for NVPTX Back-end: "Reading PTX Special Registers". PTX ISA: "Special
// Registers".
constexpr auto SpecialRegisters = std::to_array<SpecialRegister>({
    {"clock", fresh<Opcode::Havoc>},
    {"clock.hi", fresh<Opcode::Havoc>},
    {"clock64", fresh<Opcode::Havoc>},
    {"cluster.ctaid.x", byCluster<Opcode::URem, LaunchValue::BlockId, 0>},
    {"cluster.ctaid.y", byCluster<Opcode::URem, LaunchValue::BlockId, 1>},
    {"cluster.ctaid.z", byCluster<Opcode::URem, LaunchValue::BlockId, 2>},
    {"cluster.ctarank", rank<rankInCluster>},
    {"cluster.nctaid.x", coordinate<LaunchValue::ClusterSize, 0>},
    {"cluster.nctaid.y", coordinate<LaunchValue::ClusterSize, 1>},
    {"cluster.nctaid.z", coordinate<LaunchValue::ClusterSize, 2>},
    {"cluster.nctarank", rank<clusterBlocks>},
    {"clusterid.x", byCluster<Opcode::UDiv, LaunchValue::BlockId, 0>},
    {"clusterid.y", byCluster<Opcode::UDiv, LaunchValue::BlockId, 1>},
    {"clusterid.z", byCluster<Opcode::UDiv, LaunchValue::BlockId, 2>},
    {"ctaid.x", coordinate<LaunchValue::BlockId, 0>},
    {"ctaid.y", coordinate<LaunchValue::BlockId, 1>},
    {"ctaid.z", coordinate<LaunchValue::BlockId, 2>},
    {"globaltimer", fresh<Opcode::Havoc>},
    {"globaltimer.hi", fresh<Opcode::Havoc>},
    {"globaltimer.lo", fresh<Opcode::Havoc>},
    {"laneid", rank<laneId>},
    {"lanemask.eq", laneMask<1>},
    {"lanemask.ge", laneMask<AllLanes>},
    {"lanemask.gt", laneMask<AllLanes - 1>},
    {"lanemask.le", laneMask<AllLanes - 1, true>},
    {"lanemask.lt", laneMask<AllLanes, true>},
    {"nclusterid.x", byCluster<Opcode::UDiv, LaunchValue::GridSize, 0>},
    {"nclusterid.y", byCluster<Opcode::UDiv, LaunchValue::GridSize, 1>},
    {"nclusterid.z", byCluster<Opcode::UDiv, LaunchValue::GridSize, 2>},
    {"nctaid.x", coordinate<LaunchValue::GridSize, 0>},
    {"nctaid.y", coordinate<LaunchValue::GridSize, 1>},
    {"nctaid.z", coordinate<LaunchValue::GridSize, 2>},
    {"nsmid", fresh<Opcode::Uncomputed>},
    {"ntid.x", coordinate<LaunchValue::BlockSize, 0>},
    {"ntid.y", coordinate<LaunchValue::BlockSize, 1>},
    {"ntid.z", coordinate<LaunchValue::BlockSize, 2>},
    {"nwarpid", fresh<Opcode::Uncomputed>},
    {"smid", fresh<Opcode::Uncomputed>},
    {"tid.x", coordinate<LaunchValue::ThreadId, 0>},
    {"tid.y", coordinate<LaunchValue::ThreadId, 1>},
    {"tid.z", coordinate<LaunchValue::ThreadId, 2>},
    {"warpid", fresh<Opcode::Uncomputed>},
    {"warpsize", [](Builder &b, unsigned) { return b.constant(32, ir::WarpLanes); }},
});
static_assert(isSorted(SpecialRegisters));

} // namespace

std::optional<ValueId> readSpecialRegister(Builder &builder, llvm::StringRef name, unsigned width) {
  // PTX writes `lanemask_lt` where LLVM writes `lanemask.lt`.
  std::string dotted = name.str();
  std::ranges::replace(dotted, '_', '.');
  const SpecialRegister *row = findRow(SpecialRegisters, dotted);
  if (row == nullptr)
    return std::nullopt;
  return builder.resize(row->read(builder, width), width);
}

Lowered lowerIntrinsic(const Call &call) {
  llvm::StringRef name = call.name;
  if (!name.consume_front("llvm.nvvm.read.ptx.sreg."))
    return lowerByTable(Intrinsics, call);
  if (const auto value = readSpecialRegister(call.builder, name, call.resultWidths[0]))
    return Scalars{*value};
  return std::nullopt;
}

} // namespace gpuproof::frontend
