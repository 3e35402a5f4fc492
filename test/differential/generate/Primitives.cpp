#include "test/differential/generate/Primitives.h"

#include <algorithm>
#include <array>

namespace gpuproof::differential {
namespace {

using enum Primitive;
using enum PrimitiveSpelling::Role;

constexpr auto Groups = "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n";
constexpr auto Reductions =
    "#include <cooperative_groups.h>\n#include <cooperative_groups/reduce.h>\n"
    "namespace cg = cooperative_groups;\n";
constexpr auto GroupCopies =
    "#include <cooperative_groups.h>\n#include <cooperative_groups/memcpy_async.h>\n"
    "namespace cg = cooperative_groups;\n";
constexpr auto Pipelines = "#include <cooperative_groups.h>\n#include <cuda/pipeline>\n"
                           "namespace cg = cooperative_groups;\n";
constexpr auto PipelinePrimitives = "#include <cuda_pipeline.h>\n";
constexpr auto Mbarriers =
    "#include <cuda/barrier>\n#include <cuda/ptx>\n#include <cuda/std/utility>\n";
constexpr auto Atomics = "#include <cuda/atomic>\n";
constexpr auto Matrices = "#include <mma.h>\n";
constexpr auto SubGroups = "#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n";

constexpr auto Spellings = std::to_array<PrimitiveSpelling>({
    {SyncWarp, Meets, "", "__syncwarp()"},
    {SyncLanes, Meets, "", "__syncwarp($0)"},
    {SyncLanesPtx, Meets, "", R"(asm volatile("bar.warp.sync %0;" :: "r"($0) : "memory"))"},
    {SyncTile, Meets, Groups, "cg::tiled_partition<$0>(cg::this_thread_block()).sync()"},
    {SyncDynamicTile, Meets, Groups, "cg::tiled_partition(cg::this_thread_block(), $0).sync()"},
    {SyncBlock, Meets, Groups, "cg::this_thread_block().sync()"},
    {SyncCluster, Meets, Groups, "cg::this_cluster().sync()"},
    {SyncGrid, Meets, Groups, "cg::this_grid().sync()"},
    {SyncBlockOr, Computes, "", "__syncthreads_or($0)"},
    {SyncBlockCount, Computes, "", "__syncthreads_count($0)"},
    {Shuffle, Computes, "", "__shfl_sync($0, $1, $2, $3)"},
    {ShuffleDown, Computes, "", "__shfl_down_sync($0, $1, $2, $3)"},
    {ShuffleXor, Computes, "", "__shfl_xor_sync($0, $1, $2, $3)"},
    {TileShuffle, Computes, Groups,
     "cg::tiled_partition<$0>(cg::this_thread_block()).shfl($1, $2)"},
    {TileSum, Computes, Reductions,
     "cg::reduce(cg::tiled_partition<$0>(cg::this_thread_block()), $1, cg::plus<unsigned>())"},
    {WarpSum, Computes, "", "__reduce_add_sync($0, $1)"},
    {Ballot, Computes, "", "__ballot_sync($0, $1)"},
    {Any, Computes, "", "__any_sync($0, $1)"},
    {All, Computes, "", "__all_sync($0, $1)"},
    {Match, Computes, "", "__match_any_sync($0, $1)"},
    {ActiveMask, Computes, "", "__activemask()"},
    {CountBits, Computes, "", "__popc($0)"},
    {FirstBit, Computes, "", "__ffs($0)"},
    {LoadMatrix, Computes, Matrices,
     "nvcuda::wmma::load_matrix_sync($0, $1, $2, nvcuda::wmma::mem_row_major)"},
    {StoreMatrix, Computes, Matrices,
     "nvcuda::wmma::store_matrix_sync($1, $0, $2, nvcuda::wmma::mem_row_major)"},
    {SubGroupId, Computes, SubGroups, "get_sub_group_id()"},
    {SubGroupLane, Computes, SubGroups, "get_sub_group_local_id()"},
    {SubGroupSize, Computes, SubGroups, "get_sub_group_size()"},
    {SubGroupCount, Computes, SubGroups, "get_num_sub_groups()"},
    {SyncSubGroupShared, Meets, SubGroups, "sub_group_barrier(CLK_LOCAL_MEM_FENCE)"},
    {SyncSubGroupGlobal, Meets, SubGroups, "sub_group_barrier(CLK_GLOBAL_MEM_FENCE)"},
    {SubGroupBroadcast, Computes, SubGroups, "sub_group_broadcast($0, $1)"},
    {SubGroupMax, Computes, SubGroups, "sub_group_reduce_max($0)"},
    {SubGroupAny, Computes, SubGroups, "sub_group_any($0)"},
    {BlockBroadcast, Computes, "", "work_group_broadcast($0, $1)"},
    {BlockMax, Computes, "", "work_group_reduce_max($0)"},
    {BlockAny, Computes, "", "work_group_any($0)"},
    {BlockScan, Computes, "", "work_group_scan_exclusive_add($0)"},
    {ClusterRank, Computes, Groups, "cg::this_cluster().block_rank()"},
    {Peer, Computes, Groups, "cg::this_cluster().map_shared_rank($0, $1)"},
    {DeviceFence, Meets, "", "__threadfence()"},
    {BlockFence, Meets, "", "__threadfence_block()"},
    {ScopedFence, Meets, Atomics,
     "cuda::atomic_thread_fence(cuda::memory_order_acq_rel, cuda::thread_scope_device)"},
    {IncrementWrap, Computes, "", "atomicInc($0, $1)"},
    {AddOrdered, Computes, Atomics,
     "cuda::atomic_ref<unsigned, cuda::thread_scope_device>($0).fetch_add($1, "
     "cuda::memory_order_acq_rel)"},
    {AddReleasing, Computes, Atomics,
     "cuda::atomic_ref<unsigned, cuda::thread_scope_device>($0).fetch_add($1, "
     "cuda::memory_order_release)"},
    {AddInBlock, Computes, Atomics,
     "cuda::atomic_ref<unsigned, cuda::thread_scope_block>($0).fetch_add($1)"},
    {CopyPtx, Computes, "",
     R"(asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" :: )"
     R"("r"((unsigned)__cvta_generic_to_shared($0)), "l"($1) : "memory"))"},
    {CommitPtx, Meets, "", R"(asm volatile("cp.async.commit_group;" ::: "memory"))"},
    {AwaitPtx, Meets, "", R"(asm volatile("cp.async.wait_group %0;" :: "n"($0) : "memory"))"},
    {AwaitAllPtx, Meets, "", R"(asm volatile("cp.async.wait_all;" ::: "memory"))"},
    {CopyPrimitive, Computes, PipelinePrimitives, "__pipeline_memcpy_async($0, $1, 4)"},
    {CommitPrimitive, Meets, PipelinePrimitives, "__pipeline_commit()"},
    {AwaitPrimitive, Meets, PipelinePrimitives, "__pipeline_wait_prior($0)"},
    {CopyJointly, Computes, GroupCopies, "cg::memcpy_async(cg::this_thread_block(), $0, $1, $2)"},
    {AwaitJointly, Meets, GroupCopies, "cg::wait_prior<$0>(cg::this_thread_block())"},
    {MakePipeline, Computes, Pipelines, "cuda::make_pipeline()"},
    {MakeBlockPipeline, Computes, Pipelines, "cuda::make_pipeline(cg::this_thread_block(), $0)"},
    {Acquire, Meets, Pipelines, "$0.producer_acquire()"},
    {Commit, Meets, Pipelines, "$0.producer_commit()"},
    {Await, Meets, Pipelines, "$0.consumer_wait()"},
    {Release, Meets, Pipelines, "$0.consumer_release()"},
    {CopyWith, Computes, Pipelines, "cuda::memcpy_async($0, $1, $2, $3)"},
    {CopyJointlyWith, Computes, Pipelines,
     "cuda::memcpy_async(cg::this_thread_block(), $0, $1, $2, $3)"},
    {SyncNamed, Meets, "", R"(asm volatile("bar.sync %0, %1;" :: "r"($0), "r"($1) : "memory"))"},
    {ArriveNamed, Meets, "",
     R"(asm volatile("bar.arrive %0, %1;" :: "r"($0), "r"($1) : "memory"))"},
    {SyncUnaligned, Meets, "", R"(asm volatile("barrier.sync 0;" ::: "memory"))"},
    {StartPhases, Computes, Mbarriers, "init($0, $1)"},
    {Arrive, Meets, Mbarriers, "(void)$0.arrive()"},
    {ArriveForToken, Computes, Mbarriers, "$0.arrive()"},
    {ArriveExpecting, Meets, Mbarriers, "(void)cuda::device::barrier_arrive_tx($0, 1, $1)"},
    {ArriveAndAwait, Meets, Mbarriers, "$0.arrive_and_wait()"},
    {AwaitToken, Meets, Mbarriers, "$0.wait(cuda::std::move($1))"},
    {AwaitParity, Meets, Mbarriers, "$0.wait_parity($1)"},
    {PollParity, Meets, Mbarriers,
     "while (!cuda::ptx::mbarrier_try_wait_parity(cuda::device::barrier_native_handle($0), "
     "$1))"},
    {ProxyFence, Meets, Mbarriers, "cuda::ptx::fence_proxy_async()"},
    {LoadInBulk, Computes, Mbarriers,
     "cuda::device::memcpy_async_tx($0, $1, cuda::aligned_size_t<16>($2), $3)"},
    {StoreInBulk, Computes, Mbarriers,
     "cuda::ptx::cp_async_bulk(cuda::ptx::space_global, cuda::ptx::space_shared, $0, $1, $2)"},
    {CommitBulk, Meets, Mbarriers, "cuda::ptx::cp_async_bulk_commit_group()"},
    {AwaitBulk, Meets, Mbarriers, "cuda::ptx::cp_async_bulk_wait_group(cuda::ptx::n32_t<$0>())"},
    {AwaitBulkSource, Meets, Mbarriers,
     "cuda::ptx::cp_async_bulk_wait_group_read(cuda::ptx::n32_t<$0>())"},
    {LoadReadOnly, Computes, "", "__ldg($0)"},
});

static_assert([] {
  size_t row = 0;
  return std::ranges::all_of(Spellings, [&](const PrimitiveSpelling &each) {
    return static_cast<size_t>(each.primitive) == row++;
  });
}());

} // namespace

const PrimitiveSpelling &spellingOf(const Expr &call) { return Spellings.at(call.number); }

} // namespace gpuproof::differential
