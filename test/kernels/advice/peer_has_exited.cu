// expect: bug race
// expect-message: which may have exited
// expect-message: cluster.sync() after the last access
#include <cooperative_groups.h>
// gpuproof: block=1 grid=2
__global__ void __cluster_dims__(2, 1, 1) look(int *out) {
  __shared__ int mine;
  auto cluster = cooperative_groups::this_cluster();
  mine = blockIdx.x;
  cluster.sync();
  out[blockIdx.x] = *cluster.map_shared_rank(&mine, 1 - blockIdx.x); // expect-here
}
