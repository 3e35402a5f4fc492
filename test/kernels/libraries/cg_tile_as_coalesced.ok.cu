// A tile within a warp may be passed as a coalesced group.
// expect: proved
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ void meet(cg::coalesced_group group) { group.sync(); }

// gpuproof: block=64 grid=1
__global__ void swap_pairs(int *out) {
  __shared__ int tile[64];
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
  tile[threadIdx.x] = threadIdx.x;
  meet(warp);
  out[threadIdx.x] = tile[threadIdx.x ^ 1];
}
