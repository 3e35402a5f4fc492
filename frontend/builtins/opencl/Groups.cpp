// OpenCL's sub-group and work-group functions.
#include "frontend/builtins/Builtins.h"
#include "frontend/builtins/Synchronisation.h"
#include "ir/Evaluate.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace gpuproof::frontend {
namespace {

using ir::AtomicOperation;
using ir::CollectiveKind;
using ir::GroupKind;

// The OpenCL C Specification: "Built-in Work-Item Functions for Sub-Groups".

ValueId subGroupSize(Builder &b) {
  if (b.kernel.subGroupSize) {
    b.listAssumption("a sub-group holds work-items with consecutive linear ids");
    return b.constant(32, *b.kernel.subGroupSize);
  }
  b.listAssumption("a sub-group holds work-items with consecutive linear ids, and its size is a "
                   "power of two up to 128");
  return b.launch(ir::LaunchValue::SubGroupSize, 0, 32);
}

ValueId subGroupId(Builder &b) {
  return b.emit(Opcode::UDiv, 32, {threadRank(b), subGroupSize(b)});
}
ValueId subGroupLane(Builder &b) {
  return b.emit(Opcode::URem, 32, {threadRank(b), subGroupSize(b)});
}

ValueId subGroupCount(Builder &b) {
  const ValueId last = b.emit(Opcode::Sub, 32, {blockThreads(b), b.constant(32, 1)});
  const ValueId lastGroup = b.binary(Opcode::UDiv, last, subGroupSize(b));
  return b.binary(Opcode::Add, lastGroup, b.constant(32, 1));
}

/// The work-group's last sub-group may be smaller than the others.
ValueId ownSubGroupSize(Builder &b) {
  const ValueId size = subGroupSize(b);
  const ValueId rest =
      b.emit(Opcode::Sub, 32, {blockThreads(b), b.binary(Opcode::Mul, subGroupId(b), size)});
  return b.select(b.less(rest, size, /*isSigned=*/false), rest, size);
}

template <ValueId (*Read)(Builder &)> Lowered query(const Call &call) {
  return Scalars{Read(call.builder)};
}

constexpr auto Queries = std::to_array<Builtin>({
    {"get_enqueued_num_sub_groups", 0, 0, query<subGroupCount>},
    {"get_max_sub_group_size", 0, 0, query<subGroupSize>},
    {"get_num_sub_groups", 0, 0, query<subGroupCount>},
    {"get_sub_group_id", 0, 0, query<subGroupId>},
    {"get_sub_group_local_id", 0, 0, query<subGroupLane>},
    {"get_sub_group_size", 0, 0, query<ownSubGroupSize>},
});
static_assert(isSorted(Queries));

/// A call whose name has lost its `sub_group_` or `work_group_`.
struct GroupCall : Call {
  GroupKind group;

  bool isBlock() const { return group == GroupKind::Block; }
  ValueId members() const { return isBlock() ? builder.constant(32, 0) : subGroupSize(builder); }
  ValueId size() const { return isBlock() ? blockThreads(builder) : subGroupSize(builder); }
  ValueId lane() const { return isBlock() ? threadRank(builder) : subGroupLane(builder); }

  /// For a function that not every work-item of the group need call.
  ValueId partial(ValueId collective) const {
    builder.pseudos[collective] = Pseudo::PartialCollective;
    return collective;
  }

  ValueId shuffled(CollectiveKind kind, ValueId value, ValueId source) const {
    return emitCollective(builder, {group, kind}, builder.widthOf(value),
                          {members(), value, source, members()});
  }

  /// The first argument of the work-item at `source`. Outside the group, it is undefined.
  Scalars from(ValueId source, bool isPartial) const {
    Builder &b = builder;
    const ValueId exists =
        b.constantOf(source) == 0U ? b.constant(1, 1) : b.less(source, size(), /*isSigned=*/false);
    Scalars result;
    for (const ValueId value : arguments[0].scalars) {
      const ValueId other = shuffled(CollectiveKind::Shuffle, value, source);
      result.push_back(b.select(exists, isPartial ? partial(other) : other,
                                b.emit(Opcode::Undefined, b.widthOf(value))));
    }
    return result;
  }
};

// "Work-group Collective Functions", "Sub-Group Functions", and those of cl_khr_subgroup_ballot,
// cl_khr_subgroup_shuffle and cl_khr_subgroup_shuffle_relative.

Lowered barrier(const GroupCall &call) {
  // Every scope but `memory_scope_work_item` holds the sub-group.
  if (call.isBlock() || (call.arguments.size() == 2 && call.constantAt(1).value_or(0) == 0))
    return std::nullopt;
  // That of the sub-group itself has the number 4, and that of the work-group 1.
  std::optional<ir::Scope> scope;
  if (call.arguments.size() == 2 && call.constantAt(1) != 4U)
    scope = call.constantAt(1) == 1U ? ir::Scope::Block : ir::Scope::Device;
  emitScopedBarrier(call.builder, call.group, {call[0], call.members()}, scope);
  return Scalars{};
}

template <AtomicOperation Combination, bool IsPartial = false> Lowered vote(const GroupCall &call) {
  Builder &b = call.builder;
  const ValueId all = emitReduce(b, call.group, call.members(), Combination, b.isNonZero(call[0]));
  return Scalars{b.resize(IsPartial ? call.partial(all) : all, 32)};
}

template <bool IsPartial> Lowered broadcast(const GroupCall &call) {
  Builder &b = call.builder;
  ValueId source = b.resize(call[call.arguments.size() - 1], 32);
  for (unsigned axis = call.arguments.size() - 2; axis-- > 0;) {
    const ValueId rows =
        b.binary(Opcode::Mul, source, b.launch(ir::LaunchValue::BlockSize, axis, 32));
    source = b.binary(Opcode::Add, rows, b.resize(call[axis + 1], 32));
  }
  if (!IsPartial && !b.constantOf(source))
    emitAgree(b, call.group, {call.members(), source});
  return call.from(source, IsPartial);
}

template <Opcode Step> Lowered shuffleBy(const GroupCall &call) {
  return call.from(call.builder.binary(Step, call.lane(), call[1]), /*isPartial=*/true);
}

Lowered ballot(const GroupCall &call) {
  Builder &b = call.builder;
  const ValueId lane = call.lane();
  const ValueId bit = b.emit(
      Opcode::Shl, 32,
      {b.resize(b.isNonZero(call[0]), 32), b.binary(Opcode::URem, lane, b.constant(32, 32))});
  const ValueId word = b.binary(Opcode::UDiv, lane, b.constant(32, 32));
  Scalars result;
  for (size_t index = 0; index < call.resultWidths.size(); ++index) {
    const ValueId mine = b.select(b.equal(word, b.constant(32, index)), bit, b.constant(32, 0));
    result.push_back(
        call.partial(emitReduce(b, call.group, call.members(), AtomicOperation::Or, mine)));
  }
  return result;
}

Lowered elect(const GroupCall &call) {
  Builder &b = call.builder;
  const ValueId lane = call.lane();
  const ValueId lowest =
      call.partial(emitReduce(b, call.group, call.members(), AtomicOperation::UMin, lane));
  return Scalars{b.resize(b.equal(lane, lowest), 32)};
}

struct GroupFunction {
  std::string_view name;
  unsigned fewestArguments;
  unsigned mostArguments;
  Lowered (*lower)(const GroupCall &);
};

constexpr auto Functions = std::to_array<GroupFunction>({
    {"all", 1, 1, vote<AtomicOperation::And>},
    {"any", 1, 1, vote<AtomicOperation::Or>},
    {"ballot", 1, 1, ballot},
    {"barrier", 1, 2, barrier},
    {"broadcast", 2, 4, broadcast<false>},
    {"elect", 0, 0, elect},
    {"non_uniform_all", 1, 1, vote<AtomicOperation::And, true>},
    {"non_uniform_any", 1, 1, vote<AtomicOperation::Or, true>},
    {"non_uniform_broadcast", 2, 2, broadcast<true>},
    {"shuffle", 2, 2, broadcast<true>},
    {"shuffle_down", 2, 2, shuffleBy<Opcode::Add>},
    {"shuffle_up", 2, 2, shuffleBy<Opcode::Sub>},
    {"shuffle_xor", 2, 2, shuffleBy<Opcode::Xor>},
});
static_assert(isSorted(Functions));

struct Combination {
  AtomicOperation operation;
  uint64_t identity;
};

std::optional<Combination> combinationOf(llvm::StringRef name, const Argument &value,
                                         unsigned width) {
  using enum ir::AtomicOperation;
  const uint64_t signBit = uint64_t{1} << (width - 1);
  if (name == "add")
    return Combination{value.isFloat ? FloatAdd : Add, 0};
  if (name == "min" && value.isFloat)
    return Combination{FloatMin, ir::encodeFloat(INFINITY, width)};
  if (name == "max" && value.isFloat)
    return Combination{FloatMax, ir::encodeFloat(-INFINITY, width)};
  if (name == "min")
    return value.isUnsigned ? Combination{UMin, UINT64_MAX} : Combination{SMin, signBit - 1};
  if (name == "max")
    return value.isUnsigned ? Combination{UMax, 0} : Combination{SMax, signBit};
  return std::nullopt;
}

/// `reduce_add`, `scan_exclusive_max` and their like.
Lowered combine(const GroupCall &call) {
  Builder &b = call.builder;
  const auto [form, operation] = call.name.rsplit('_');
  if (call.arguments.size() != 1 || call.resultWidths.size() != 1 ||
      !llvm::is_contained({"reduce", "scan_inclusive", "scan_exclusive"}, form))
    return std::nullopt;
  const unsigned width = call.resultWidths[0];
  const auto combination = combinationOf(operation, call.arguments[0], width);
  if (!combination)
    return std::nullopt;
  const ValueId result =
      emitCollective(b,
                     {call.group, form == "reduce" ? CollectiveKind::Reduce : CollectiveKind::Scan,
                      combination->operation},
                     width, {call.members(), call[0]});
  if (form != "scan_exclusive")
    return Scalars{result};
  if (combination->operation == AtomicOperation::Add)
    return Scalars{b.binary(Opcode::Sub, result, call[0])};
  const ValueId previous = call.shuffled(CollectiveKind::ShuffleUp, result, b.constant(32, 1));
  return Scalars{
      b.select(b.isNonZero(call.lane()), previous, b.constant(width, combination->identity))};
}

/// cl_intel_subgroups: the work-items take consecutive elements, once for each component.
Lowered accessBlock(const GroupCall &call, bool writes) {
  Builder &b = call.builder;
  if (call.arguments.size() != (writes ? 2 : 1) ||
      !llvm::StringRef(call.arguments[0].type).ends_with("*"))
    return std::nullopt;
  emitAgree(b, call.group, {call.members(), call[0]});
  const unsigned width = writes ? b.widthOf(call[1]) : call.resultWidths[0];
  ValueId index = call.lane();
  Scalars loaded;
  for (size_t part = 0;
       part < (writes ? call.arguments[1].scalars.size() : call.resultWidths.size()); ++part) {
    const ValueId pointer = b.element(call[0], index, width / 8);
    if (writes)
      b.store(pointer, call.arguments[1].scalars[part]);
    else
      loaded.push_back(b.load(pointer, width));
    index = b.binary(Opcode::Add, index, call.members());
  }
  return loaded;
}

/// Functions that any work-items may call, and that only pass values among them.
bool onlyExchanges(llvm::StringRef name) {
  return llvm::any_of(std::array{"ballot_", "broadcast_first", "clustered_", "inverse_ballot",
                                 "non_uniform_", "rotate", "shuffle"},
                      [&](llvm::StringRef start) { return name.starts_with(start); });
}

} // namespace

Lowered lowerOpenClGroupFunction(const Call &call) {
  if (Lowered result = lowerByTable(Queries, call))
    return result;
  GroupCall inGroup{call, GroupKind::SubGroup};
  llvm::StringRef &name = inGroup.name;
  if (name.starts_with("get_sub_group_") && name.ends_with("_mask"))
    return freshResult(call, Opcode::Uncomputed);
  if (name.consume_front("work_group_"))
    inGroup.group = GroupKind::Block;
  else if (!name.consume_front("sub_group_") && !name.consume_front("intel_sub_group_") &&
           !name.consume_front("qcom_sub_group_"))
    return std::nullopt;

  if (name.starts_with("block_read") || name.starts_with("block_write"))
    return accessBlock(inGroup, call.resultWidths.empty());
  if (const GroupFunction *row = findRow(Functions, name);
      row != nullptr && call.arguments.size() >= row->fewestArguments &&
      call.arguments.size() <= row->mostArguments)
    return row->lower(inGroup);
  return onlyExchanges(name) ? uncomputedResult(call) : combine(inGroup);
}

} // namespace gpuproof::frontend
