// Members that need no object, a split barrier, and updates with any operator.
// expect: proved
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

// gpuproof: block=128 grid=4
__global__ void members(int *out, cuda::atomic<int> *most) {
  __shared__ int tile[128];
  const cg::thread_block block = cg::this_thread_block();
  auto half = cg::tiled_partition<64>(block);
  static_assert(cg::thread_block::thread_scope == cuda::thread_scope_block);
  tile[decltype(half)::meta_group_rank() * 64 + half.thread_rank()] = 1;
  block.barrier_wait(block.barrier_arrive());
  auto warp = cg::tiled_partition<32>(block);
  const int mine = tile[127 - threadIdx.x];
  out[cg::this_grid().thread_index().x] =
      cg::inclusive_scan_update(warp, *most, mine, cg::greater<int>()) +
      cg::exclusive_scan_update(warp, *most, mine, [](int a, int b) { return a * b; }) +
      cg::reduce(half, mine, [](int a, int b) { return a * b; });
}
