// The toolkit's intrinsics for clusters.
// expect: proved
// gpuproof: block=32 grid=4
__global__ void __cluster_dims__(2) exchange(int *out) {
  __shared__ int inbox[32];
  assert(__clusterIdx().x * __clusterDim().x + __clusterRelativeBlockIdx().x == blockIdx.x);
  assert(__clusterGridDimInClusters().x == 2 && __clusterSizeInBlocks() == 2);
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
  ((int *)__cluster_map_shared_rank(inbox, __clusterRelativeBlockRank() ^ 1))[threadIdx.x] = 1;
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
  out[blockIdx.x * 32 + threadIdx.x] = inbox[threadIdx.x];
}
