// The blocks of a cluster may meet at different instructions, which the prover does not follow.
// expect: unknown
// expect-message: divergence: the prover has no rule for how these threads are ordered
// gpuproof: block=32 grid=2
__global__ void __cluster_dims__(2) roles(int *out) {
  if (__clusterRelativeBlockRank() == 0) {
    out[threadIdx.x] = 1;
    __cluster_barrier_arrive(); // expect-here
    __cluster_barrier_wait();
  } else {
    __cluster_barrier_arrive();
    __cluster_barrier_wait();
    out[threadIdx.x] += 1;
  }
}
