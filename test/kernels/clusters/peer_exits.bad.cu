// A block may exit while its neighbour reads its memory.
// expect: bug race
#include <cooperative_groups.h>
// gpuproof: block=32 grid=any
__global__ void __cluster_dims__(2, 1, 1) swap(int *out) {
  __shared__ int cell[32];
  auto cluster = cooperative_groups::this_cluster();
  cell[threadIdx.x] = blockIdx.x;
  cluster.sync();
  const int *theirs = cluster.map_shared_rank(cell, cluster.block_rank() ^ 1);
  out[blockIdx.x * 32 + threadIdx.x] = theirs[threadIdx.x]; // expect-here
}
