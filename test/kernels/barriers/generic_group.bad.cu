// The helper is given a tile, so warps are not ordered.
// expect: bug race
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ int mirrored(cg::thread_group group, int *cell, int value) {
  cell[threadIdx.x] = value; // expect-here
  group.sync();
  return cell[63 - threadIdx.x]; // expect-here
}

// gpuproof: block=64 grid=1
__global__ void mirror(int *out) {
  __shared__ int cell[64];
  const cg::thread_block block = cg::this_thread_block();
  out[block.thread_rank()] = mirrored(cg::tiled_partition(block, 32), cell, threadIdx.x);
}
