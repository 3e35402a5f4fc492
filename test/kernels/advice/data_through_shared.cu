// The race goes away if the slots differ, but the prover does not follow them through `staged`.
// expect: unknown
// expect-message: this needs two elements of 'slots' to name the same place
// gpuproof: block=64 grid=1
__global__ void scatter(const int *slots, int *out) {
  __shared__ int staged[64];
  staged[threadIdx.x] = slots[threadIdx.x];
  __syncthreads();
  out[staged[63 - threadIdx.x]] = threadIdx.x; // expect-here
}
