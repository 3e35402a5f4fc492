// An arrival and the wait right after it are a barrier of the cluster.
// expect: proved
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

// gpuproof: block=32 grid=2
__global__ void __cluster_dims__(2) exchange(int *out) {
  __shared__ int cell[32];
  const cg::cluster_group cluster = cg::this_cluster();
  cluster.sync();
  cell[threadIdx.x] = blockIdx.x;
  cluster.barrier_wait(cluster.barrier_arrive());
  out[cluster.thread_rank()] = cluster.map_shared_rank(cell, cluster.block_rank() ^ 1)[threadIdx.x];
  cluster.sync();
}
