// The primitives through which the built-in CUDA headers make threads meet, order memory and copy.
// gpuproof_cuda_primitives.h describes each.
#include "frontend/builtins/Builtins.h"
#include "frontend/builtins/Synchronisation.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend {
namespace {

using ir::AtomicOperation;
using ir::CollectiveKind;
using ir::Completion;
using ir::GroupKind;

/// The header's enumerations have the IR's numbers.
template <auto Last> std::optional<decltype(Last)> enumAt(const Call &call, size_t index) {
  const auto number = call.constantAt(index);
  if (!number || *number > static_cast<uint64_t>(Last))
    return std::nullopt;
  return static_cast<decltype(Last)>(*number);
}

template <ValueId (*Read)(Builder &)> Lowered query(const Call &call) {
  return Scalars{Read(call.builder)};
}

template <Opcode Effect> Lowered effect(const Call &call) {
  Scalars operands;
  for (const Argument &argument : call.arguments)
    llvm::append_range(operands, argument.scalars);
  const unsigned width = call.resultWidths.empty() ? 0 : call.resultWidths[0];
  const ValueId result = call.builder.emit(Effect, width, operands);
  return Scalars(call.resultWidths.size(), result);
}

Lowered barrier(const Call &call) {
  const auto group = enumAt<GroupKind::Grid>(call, 0);
  if (!group)
    return std::nullopt;
  emitBarrier(call.builder, *group, call[1]);
  return Scalars{};
}

Lowered agree(const Call &call) {
  const auto group = enumAt<GroupKind::Block>(call, 0);
  if (!group)
    return std::nullopt;
  Scalars operands;
  for (const Argument &argument : llvm::drop_begin(call.arguments))
    llvm::append_range(operands, argument.scalars);
  emitAgree(call.builder, *group, operands);
  return Scalars{};
}

Lowered collective(const Call &call) {
  const auto group = enumAt<GroupKind::Block>(call, 0);
  const auto kind = enumAt<CollectiveKind::Match>(call, 1);
  const auto combination = enumAt<AtomicOperation::FloatMax>(call, 2);
  if (!group || !kind || !combination || call.resultWidths.size() != 1)
    return std::nullopt;
  return Scalars{emitCollective(call.builder, {*group, *kind, *combination}, call.resultWidths[0],
                                {call[3], call[4]})};
}

/// Replaces each aligned word of the object that the first three arguments describe.
Lowered updateWords(const Call &call,
                    llvm::function_ref<ValueId(ir::AccessShape word, unsigned width)> update) {
  const auto bytes = call.constantAt(1);
  const auto alignment = call.constantAt(2);
  if (!bytes || !alignment)
    return std::nullopt;
  const uint32_t size = llvm::MinAlign(*alignment, 8);
  for (ir::AccessShape word{0, static_cast<uint32_t>(*bytes), static_cast<uint32_t>(*alignment)};
       word.offset < word.bytes; word.offset += size)
    call.builder.store(call[0], update(word, size * 8), word);
  return Scalars{};
}

Lowered shuffle(const Call &call) {
  const auto group = enumAt<GroupKind::Block>(call, 3);
  const auto kind = enumAt<CollectiveKind::ShuffleXor>(call, 4);
  if (!group || !kind)
    return std::nullopt;
  return updateWords(call, [&](ir::AccessShape word, unsigned width) {
    return emitCollective(call.builder, {*group, *kind}, width,
                          {call[5], call.builder.load(call[0], width, word), call[6], call[7]});
  });
}

Lowered uncomputedObject(const Call &call) {
  return updateWords(call, [&](ir::AccessShape word, unsigned width) {
    return call.builder.emit(Opcode::Uncomputed, width, {call.builder.load(call[0], width, word)});
  });
}

Lowered loadObject(const Call &call) {
  return updateWords(call, [&](ir::AccessShape word, unsigned width) {
    return call.builder.load(call[3], width, word, ir::AccessMode::NonCoherent);
  });
}

template <bool IsByWarp> Lowered touch(const Call &call) {
  const auto bytes = call.constantAt(1);
  const auto writes = call.constantAt(2);
  if (!bytes || !writes)
    return std::nullopt;
  // The primitive stands for a library's own accesses, whose alignment it is not told.
  touchBytes(call.builder, call[0], *bytes, /*alignment=*/1, *writes != 0,
             IsByWarp ? std::optional(ir::AccessMode::ByWarp) : std::nullopt,
             IsByWarp ? std::optional(call[3]) : std::nullopt);
  return Scalars{};
}

Lowered atomic(const Call &call) {
  Builder &b = call.builder;
  const auto operation = enumAt<AtomicOperation::FloatMax>(call, 0);
  const auto scope = enumAt<ir::Scope::Device>(call, 1);
  if (!operation || !scope || call.resultWidths.size() != 1)
    return std::nullopt;
  Scalars operands{call[2]};
  if (operation != AtomicOperation::Load)
    operands.push_back(call[3]);
  return withOrder(b, call[4], [&](ir::MemoryOrder order) {
    return Scalars{emitAtomic(b, {*operation, *scope, order}, call.resultWidths[0], operands)};
  });
}

Lowered compareExchange(const Call &call) {
  Builder &b = call.builder;
  const auto scope = enumAt<ir::Scope::Device>(call, 0);
  if (!scope || call.resultWidths.size() != 1)
    return std::nullopt;
  return withOrder(b, call[4], [&](ir::MemoryOrder success) {
    return withOrder(b, call[5], [&](ir::MemoryOrder failure) {
      return Scalars{
          emitCompareExchange(b, {*scope, success}, failure, {call[1], call[3], call[2]})};
    });
  });
}

Lowered fence(const Call &call) {
  Builder &b = call.builder;
  const auto scope = enumAt<ir::Scope::Device>(call, 0);
  if (!scope)
    return std::nullopt;
  return withOrder(b, call[1], [&](ir::MemoryOrder order) {
    emitFence(b, {*scope, order}, b.constant(32, ir::FenceAll));
    return Scalars{};
  });
}

template <bool IsCooperative> Lowered asyncCopy(const Call &call) {
  const auto completion = enumAt<Completion::Phase>(call, 0);
  const auto instruction = enumAt<ir::CopyInstruction::CpAsyncBulk>(call, 1);
  if (!completion || !instruction)
    return std::nullopt;
  AsyncCopyCall copy{{*completion, *instruction, IsCooperative}, call[2], call[3], call[4]};
  (IsCooperative ? copy.members : copy.sourceBytes) = call[5];
  if (completion == Completion::Phase)
    copy.mbarrier = call[6];
  emitAsyncCopy(call.builder, copy);
  return Scalars{};
}

Lowered checkAlignedSize(const Call &call) {
  const auto alignment = call.constantAt(1);
  if (!alignment)
    return std::nullopt;
  checkCopySize(call.builder, ir::Rule::AlignedCopySize, call[0], *alignment);
  return Scalars{};
}

Lowered arriveWithoutCompleting(const Call &call) {
  Builder &b = call.builder;
  return Scalars{
      b.emit(Opcode::MbarrierArrive, 1, {call[0], call[1], b.constant(32, 0)}, ir::NoComplete())};
}

Lowered commit(const Call &call) {
  const auto completion = enumAt<Completion::BulkGroup>(call, 0);
  if (!completion)
    return std::nullopt;
  emitCommitGroup(call.builder, *completion);
  return Scalars{};
}

Lowered waitGroup(const Call &call) {
  const auto completion = enumAt<Completion::BulkGroupSource>(call, 0);
  if (!completion)
    return std::nullopt;
  emitWaitGroup(call.builder, *completion, call[1]);
  return Scalars{};
}

Lowered checkAlignment(const Call &call) {
  call.builder.emit(Opcode::CheckAlignment, 0, {call[0], call.builder.resize(call[1], 64)});
  return Scalars{};
}

Lowered spaceTest(const Call &call) {
  const auto space = enumAt<ir::Space::Constant>(call, 1);
  if (!space)
    return std::nullopt;
  return Scalars{pointsInto(call.builder, call[0], *space)};
}

constexpr auto Primitives = std::to_array<Builtin>({
    {"active_lanes", 0, 0, query<activeLanes>},
    {"agree", 2, 5, agree},
    {"async_copy", 7, 7, asyncCopy<false>},
    {"atomic", 5, 5, atomic},
    {"barrier", 2, 2, barrier},
    {"block_rank", 0, 0, query<blockRank>},
    {"block_threads", 0, 0, query<blockThreads>},
    {"check_aligned_size", 2, 2, checkAlignedSize},
    {"check_alignment", 2, 2, checkAlignment},
    {"collective", 5, 5, collective},
    {"commit_group", 1, 1, commit},
    {"compare_and_swap", 6, 6, compareExchange},
    {"cooperative_async_copy", 7, 7, asyncCopy<true>},
    {"fence", 2, 2, fence},
    {"grid_blocks", 0, 0, query<gridBlocks>},
    {"is_constant", 1, 1,
     [](const Call &call) -> Lowered {
       return Scalars{
           call.builder.defer(Pseudo::IsConstant, 1, {call[0]}, "a test for a constant")};
     }},
    {"load_non_coherent", 4, 4, loadObject},
    {"map_shared_rank", 2, 2, effect<Opcode::MapSharedRank>},
    {"matrix_sync", 0, 0,
     [](const Call &call) -> Lowered {
       emitMatrixSync(call.builder);
       return Scalars{};
     }},
    {"mbarrier_arrive", 3, 3, effect<Opcode::MbarrierArrive>},
    {"mbarrier_arrive_no_complete", 2, 2, arriveWithoutCompleting},
    {"mbarrier_init", 2, 2,
     [](const Call &call) -> Lowered {
       emitMbarrierInit(call.builder, call[0], call[1]);
       return Scalars{};
     }},
    {"mbarrier_test", 2, 2,
     [](const Call &call) -> Lowered {
       return Scalars{emitMbarrierTest(call.builder, call[0], call[1])};
     }},
    {"mbarrier_wait", 2, 2, effect<Opcode::MbarrierWait>},
    {"points_into", 2, 2, spaceTest},
    {"proxy_fence", 0, 0, effect<Opcode::ProxyFence>},
    {"shared_pointer", 1, 1,
     [](const Call &call) -> Lowered { return Scalars{sharedPointer(call.builder, call[0])}; }},
    {"shuffle_object", 8, 8, shuffle},
    {"thread_rank", 0, 0, query<threadRank>},
    {"touch", 3, 3, touch<false>},
    {"touch_by_warp", 4, 4, touch<true>},
    {"uncomputed_object", 3, 3, uncomputedObject},
    {"wait_group", 2, 2, waitGroup},
});
static_assert(isSorted(Primitives));

} // namespace

Lowered lowerSyncPrimitive(const Call &call) {
  Call bare = call;
  return bare.name.consume_front("__gpuproof_") ? lowerByTable(Primitives, bare) : std::nullopt;
}

} // namespace gpuproof::frontend
