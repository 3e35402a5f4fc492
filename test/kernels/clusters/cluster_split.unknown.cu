// Accesses between an arrival and its wait are not modelled.
// expect: unknown
// expect-message: at once
// gpuproof: block=32 grid=2
__global__ void __cluster_dims__(2) overlap(int *out) {
  asm volatile("barrier.cluster.arrive.aligned;"); // expect-here
  out[blockIdx.x * 32 + threadIdx.x] = 0;
  asm volatile("barrier.cluster.wait.aligned;"); // expect-here
}
