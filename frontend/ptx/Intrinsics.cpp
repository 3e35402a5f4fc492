// NVVM's intrinsics for barriers, fences, collectives and copies, as the PTX that they stand for.
#include "frontend/builtins/Builtins.h"
#include "frontend/ptx/Ptx.h"

namespace gpuproof::frontend {
namespace {

struct Spelling {
  /// Without `llvm.nvvm.`.
  std::string_view name;
  /// The results are numbered first, and then the arguments.
  std::string_view ptx;
};

// LLVM's User Guide for NVPTX Back-end, and IntrinsicsNVVM.td for the order of the arguments.
constexpr auto Spellings = std::to_array<Spelling>({
    {"activemask", "activemask.b32 $0"},
    {"bar.warp.sync", "bar.warp.sync $0"},
    {"barrier.cluster.arrive", "barrier.cluster.arrive"},
    {"barrier.cluster.arrive.aligned", "barrier.cluster.arrive"},
    {"barrier.cluster.wait", "barrier.cluster.wait"},
    {"barrier.cluster.wait.aligned", "barrier.cluster.wait"},
    {"barrier.cta.arrive.aligned.count", "bar.arrive $0, $1"},
    {"barrier.cta.arrive.count", "barrier.arrive $0, $1"},
    {"barrier.cta.red.and.aligned.all", "bar.red.and $0, $1, $2"},
    {"barrier.cta.red.or.aligned.all", "bar.red.or $0, $1, $2"},
    {"barrier.cta.red.popc.aligned.all", "bar.red.popc $0, $1, $2"},
    {"barrier.cta.sync.aligned.all", "bar.sync $0"},
    {"barrier.cta.sync.aligned.count", "bar.sync $0, $1"},
    {"barrier.cta.sync.all", "barrier.sync $0"},
    {"barrier.cta.sync.count", "barrier.sync $0, $1"},
    {"cp.async.ca.shared.global.16", "cp.async.shared.global [$0], [$1], 16"},
    {"cp.async.ca.shared.global.16.s", "cp.async.shared.global [$0], [$1], 16, $2"},
    {"cp.async.ca.shared.global.4", "cp.async.shared.global [$0], [$1], 4"},
    {"cp.async.ca.shared.global.4.s", "cp.async.shared.global [$0], [$1], 4, $2"},
    {"cp.async.ca.shared.global.8", "cp.async.shared.global [$0], [$1], 8"},
    {"cp.async.ca.shared.global.8.s", "cp.async.shared.global [$0], [$1], 8, $2"},
    {"cp.async.cg.shared.global.16", "cp.async.shared.global [$0], [$1], 16"},
    {"cp.async.cg.shared.global.16.s", "cp.async.shared.global [$0], [$1], 16, $2"},
    {"cp.async.commit.group", "cp.async.commit_group"},
    {"cp.async.wait.all", "cp.async.wait_all"},
    {"cp.async.wait.group", "cp.async.wait_group $0"},
    {"fence.sc.cluster", "fence.sc.cluster"},
    {"isspacep.local", "isspacep.local $0, $1"},
    {"isspacep.shared", "isspacep.shared $0, $1"},
    {"mapa", "mapa $0, $1, $2"},
    {"match.all.sync.i32p", "match.all.b32 $0|$1, $3, $2"},
    {"match.all.sync.i64p", "match.all.b64 $0|$1, $3, $2"},
    {"match.any.sync.i32", "match.any.b32 $0, $2, $1"},
    {"match.any.sync.i64", "match.any.b64 $0, $2, $1"},
    {"membar.cta", "membar.cta"},
    {"membar.gl", "membar.gl"},
    {"membar.sys", "membar.sys"},
    {"redux.sync.add", "redux.add $0, $1, $2"},
    {"redux.sync.and", "redux.and $0, $1, $2"},
    {"redux.sync.max", "redux.max.s32 $0, $1, $2"},
    {"redux.sync.min", "redux.min.s32 $0, $1, $2"},
    {"redux.sync.or", "redux.or $0, $1, $2"},
    {"redux.sync.umax", "redux.max $0, $1, $2"},
    {"redux.sync.umin", "redux.min $0, $1, $2"},
    {"redux.sync.xor", "redux.xor $0, $1, $2"},
    {"shfl.sync.bfly.f32", "shfl.bfly $0, $2, $3, $4, $1"},
    {"shfl.sync.bfly.i32", "shfl.bfly $0, $2, $3, $4, $1"},
    {"shfl.sync.down.f32", "shfl.down $0, $2, $3, $4, $1"},
    {"shfl.sync.down.i32", "shfl.down $0, $2, $3, $4, $1"},
    {"shfl.sync.idx.f32", "shfl.idx $0, $2, $3, $4, $1"},
    {"shfl.sync.idx.i32", "shfl.idx $0, $2, $3, $4, $1"},
    {"shfl.sync.up.f32", "shfl.up $0, $2, $3, $4, $1"},
    {"shfl.sync.up.i32", "shfl.up $0, $2, $3, $4, $1"},
    {"vote.all.sync", "vote.all $0, $2, $1"},
    {"vote.any.sync", "vote.any $0, $2, $1"},
    {"vote.ballot.sync", "vote.ballot $0, $2, $1"},
    {"vote.uni.sync", "vote.uni $0, $2, $1"},
});
static_assert(isSorted(Spellings));

} // namespace

Lowered lowerPtxIntrinsic(const Call &call) {
  Call assembly = call;
  const Spelling *row =
      assembly.name.consume_front("llvm.nvvm.") ? findRow(Spellings, assembly.name) : nullptr;
  if (row == nullptr)
    return std::nullopt;
  assembly.name = row->ptx;
  return lowerAssembly(assembly,
                       llvm::SmallVector<std::optional<unsigned>>(call.resultWidths.size()));
}

} // namespace gpuproof::frontend
