// A block reads its peer after a barrier of its own alone.
// expect: bug race
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

// gpuproof: block=32 grid=2
__global__ void __cluster_dims__(2) exchange(int *out) {
  __shared__ int cell[32];
  const cg::cluster_group cluster = cg::this_cluster();
  cluster.sync();
  cell[threadIdx.x] = blockIdx.x; // expect-here
  __syncthreads();
  out[cluster.thread_rank()] = cluster.map_shared_rank(cell, cluster.block_rank() ^ 1)[threadIdx.x]; // expect-here
  cluster.sync();
}
