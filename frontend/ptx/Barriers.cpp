// PTX's barriers, and what the lanes of a warp do together.
#include "frontend/builtins/Synchronisation.h"
#include "frontend/ptx/Instruction.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend::ptx {
namespace {

using ir::AtomicOperation;
using ir::CollectiveKind;
using ir::GroupKind;

ValueId maskOf(const Step &s) { return s.read(s.operands.back(), 32); }

/// Writes `d` or `d|p`.
bool giveWithPredicate(const Step &s, ValueId value, llvm::function_ref<ValueId()> predicate) {
  const auto [first, second] = s.operands[0].split('|');
  const ValueId holds = second.empty() ? value : predicate();
  s.write(first.trim(), value);
  if (!second.empty())
    s.write(second.trim(), holds);
  return true;
}

bool clusterBarrier(const Step &s) {
  if (!s.hasOnly({"cluster", "arrive", "wait", "release", "acquire", "aligned"}))
    return false;
  if (s.has("arrive"))
    arriveAtCluster(s.b, s.b.constant(32, ir::FenceAll));
  else
    awaitCluster(s.b);
  return true;
}

bool countingBarrier(const Step &s) {
  if (s.operands.size() != 3 || s.b.constantOf(s.read(1, 32)) != 0U)
    return false;
  const ValueId vote = s.read(2, 1);
  if (s.has("popc"))
    return s.give(emitCountingBarrier(s.b, AtomicOperation::Add, s.b.resize(vote, 32)));
  return s.give(
      emitCountingBarrier(s.b, s.has("and") ? AtomicOperation::And : AtomicOperation::Or, vote));
}

bool barrier(const Step &s) {
  if (s.has("cluster"))
    return clusterBarrier(s);
  const bool isAligned =
      s.name() == "bar" || s.has("aligned") || !s.b.kernel.target.hasIndependentThreadScheduling;
  if (s.has("red"))
    return isAligned && countingBarrier(s);
  const size_t count = s.operands.size();
  if (!s.hasOnly({"cta", "warp", "sync", "arrive", "aligned"}) || count == 0 || count > 2 ||
      (s.has("arrive") && count != 2))
    return false;
  const ValueId first = s.read(s.operands[0], 32);
  if (s.has("warp"))
    emitBarrier(s.b, GroupKind::Lanes, first);
  else
    emitNumberedBarrier(s.b, {.waits = !s.has("arrive"), .isAligned = isAligned}, first,
                        count == 2 ? std::optional(s.read(1, 32)) : std::nullopt);
  return true;
}

/// Whether the lane that a shuffle names is one that the caller can read.
ValueId isInRange(Builder &b, CollectiveKind kind, ValueId source, ValueId width) {
  const ValueId lane = laneId(b);
  const ValueId place = b.binary(Opcode::URem, lane, width);
  switch (kind) {
  case CollectiveKind::ShuffleUp:
    return b.complement(b.less(place, source, /*isSigned=*/false));
  case CollectiveKind::ShuffleDown:
    return b.less(b.binary(Opcode::Add, place, source), width, /*isSigned=*/false);
  case CollectiveKind::ShuffleXor: {
    const ValueId end = b.binary(Opcode::Add, b.binary(Opcode::Sub, lane, place), width);
    return b.less(b.binary(Opcode::Xor, lane, source), end, /*isSigned=*/false);
  }
  default:
    return b.constant(1, 1);
  }
}

bool shuffle(const Step &s) {
  static constexpr auto Modes = std::to_array<std::pair<llvm::StringLiteral, CollectiveKind>>(
      {{"idx", CollectiveKind::Shuffle},
       {"up", CollectiveKind::ShuffleUp},
       {"down", CollectiveKind::ShuffleDown},
       {"bfly", CollectiveKind::ShuffleXor}});
  const auto *mode = llvm::find_if(Modes, [&](const auto &row) { return s.has(row.first); });
  if (mode == Modes.end())
    return false;
  Builder &b = s.b;
  const CollectiveKind kind = mode->second;
  const ValueId ones = b.constant(32, ir::WarpLanes - 1);
  const ValueId source = b.binary(Opcode::And, s.read(2, 32), ones);
  // The fourth operand packs the lane bits that name a segment, and a clamp for the others. Only a
  // width that is a power of two, clamped at the segment's end, is modelled.
  const ValueId packed = s.read(3, 32);
  const ValueId last =
      b.binary(Opcode::And, b.complement(b.binary(Opcode::LShr, packed, b.constant(32, 8))), ones);
  const ValueId width = b.binary(Opcode::Add, last, b.constant(32, 1));
  const ValueId clamp = kind == CollectiveKind::ShuffleUp ? b.constant(32, 0) : last;
  const ValueId oddClamp = b.binary(Opcode::Xor, b.binary(Opcode::And, packed, last), clamp);
  b.when(b.isNonZero(b.binary(Opcode::Or, oddClamp, b.binary(Opcode::And, width, last))),
         [&] { s.refuse(); });
  const ValueId result =
      emitCollective(b, {GroupKind::Lanes, kind}, 32, {maskOf(s), s.read(1, 32), source, width});
  return giveWithPredicate(s, result, [&] { return isInRange(b, kind, source, width); });
}

ValueId ballot(const Step &s, ValueId vote) {
  return emitCollective(s.b, {GroupKind::Lanes, CollectiveKind::Ballot}, 32, {maskOf(s), vote});
}

bool vote(const Step &s) {
  const ValueId mine = s.read(1, 1);
  const auto combined = [&](AtomicOperation operation) {
    return emitReduce(s.b, GroupKind::Lanes, maskOf(s), operation, mine);
  };
  if (s.has("ballot"))
    return s.give(ballot(s, mine));
  if (s.has("uni"))
    return s.give(s.b.emit(Opcode::Equal, 1,
                           {combined(AtomicOperation::And), combined(AtomicOperation::Or)}));
  return s.give(combined(s.has("all") ? AtomicOperation::And : AtomicOperation::Or));
}

bool match(const Step &s) {
  Builder &b = s.b;
  const ValueId alike = emitCollective(b, {GroupKind::Lanes, CollectiveKind::Match}, 32,
                                       {maskOf(s), s.read(1, s.has("b64") ? 64 : 32)});
  if (s.has("any"))
    return s.give(alike);
  const ValueId areAllAlike = b.equal(alike, ballot(s, b.constant(1, 1)));
  return giveWithPredicate(s, b.select(areAllAlike, alike, b.constant(32, 0)),
                           [&] { return areAllAlike; });
}

bool reduce(const Step &s) {
  using enum ir::AtomicOperation;
  const bool isSigned = s.has("s32");
  const auto operations = std::to_array<std::pair<llvm::StringLiteral, AtomicOperation>>(
      {{"add", Add},
       {"and", And},
       {"or", Or},
       {"xor", Xor},
       {"min", isSigned ? SMin : UMin},
       {"max", isSigned ? SMax : UMax}});
  const auto *row = llvm::find_if(operations, [&](const auto &each) { return s.has(each.first); });
  return row != operations.end() && !s.has("f32") &&
         s.give(emitReduce(s.b, GroupKind::Lanes, maskOf(s), row->second, s.read(1, 32)));
}

bool elect(const Step &s) {
  Builder &b = s.b;
  b.listAssumption("'elect.sync' picks the lowest lane of its mask");
  emitAgree(b, GroupKind::Lanes, {maskOf(s)});
  const ValueId leader = b.math(ir::MathFunction::TrailingZeros, 32, {maskOf(s)});
  return giveWithPredicate(s, leader, [&] { return b.equal(laneId(b), leader); });
}

Scalars registersOf(const Step &s, size_t operand) {
  return Scalars(
      llvm::map_range(partsOf(s.operands[operand]), [&](auto part) { return s.read(part); }));
}

/// Each register takes in the lane's own addend, if there is one, and factors from other lanes.
void obscureResult(const Step &s, llvm::ArrayRef<ValueId> factors = {},
                   llvm::ArrayRef<ValueId> addends = {}) {
  Builder &b = s.b;
  const auto parts = partsOf(s.operands[0]);
  for (const auto [index, part] : llvm::enumerate(parts))
    if (const unsigned width = s.widthOf(part); width != 0) {
      ValueId value = b.emit(Opcode::Uncomputed, width, factors);
      if (!addends.empty())
        value = b.binary(Opcode::Xor, value,
                         b.resize(addends[index * addends.size() / parts.size()], width,
                                  /*isSigned=*/false));
      s.write(part, value);
    }
}

bool multiplyMatrices(const Step &s) {
  emitMatrixSync(s.b);
  Scalars factors = registersOf(s, 1);
  factors.append(registersOf(s, 2));
  obscureResult(s, factors, registersOf(s, 3));
  return true;
}

bool transposeMatrix(const Step &s) {
  emitMatrixSync(s.b);
  obscureResult(s, registersOf(s, 1));
  return true;
}

/// The first eight lanes for each matrix name a row of 16 bytes. The instruction's `.sync` only
/// makes the lanes wait: it is not among those of "Memory synchronization".
template <bool IsStore> bool moveRows(const Step &s) {
  Builder &b = s.b;
  if (!s.has("m8n8") ||
      !s.hasOnly({"sync", "aligned", "m8n8", "x1", "x2", "x4", "trans", "shared", "shared::cta"}))
    return false;
  const size_t rows = 8 * partsOf(s.operands[IsStore ? 1 : 0]).size();
  const ValueId row = s.address(IsStore ? 0 : 1);
  const auto stored =
      IsStore ? std::optional(b.emit(Opcode::Uncomputed, 32, registersOf(s, 1))) : std::nullopt;
  emitMatrixSync(b);
  b.when(
      rows < ir::WarpLanes ? b.less(laneId(b), b.constant(32, rows), /*isSigned=*/false)
                           : b.constant(1, 1),
      [&] { touchBytes(b, row, 16, /*alignment=*/16, IsStore, ir::AccessMode::ByWarp, stored); });
  emitAgree(b, GroupKind::SubGroup, {b.constant(32, ir::WarpLanes)});
  if (!IsStore)
    obscureResult(s);
  return true;
}

// PTX ISA: "Parallel Synchronization and Communication Instructions", "shfl.sync", and "Warp Level
// Matrix Multiply-Accumulate Instructions". The forms without a mask have too few operands.
constexpr auto Instructions = std::to_array<Instruction>({
    {"activemask", 1, 1, [](const Step &s) { return s.give(activeLanes(s.b)); }},
    {"bar", 0, 4, barrier},
    {"barrier", 0, 4, barrier},
    {"elect", 2, 2, elect},
    {"ldmatrix", 2, 2, moveRows<false>},
    {"match", 3, 3, match},
    {"mma", 4, 10, multiplyMatrices},
    {"movmatrix", 2, 2, transposeMatrix},
    {"redux", 3, 3, reduce},
    {"shfl", 5, 5, shuffle},
    {"stmatrix", 2, 2, moveRows<true>},
    {"vote", 3, 3, vote},
});
static_assert(isSorted(Instructions));

} // namespace

bool lowerBarriers(const Step &step) { return lowerByTable(Instructions, step.name(), step); }

} // namespace gpuproof::frontend::ptx
