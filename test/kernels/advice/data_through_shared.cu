// expect: bug race
// expect-message: this depends on the data in 'slots'
// gpuproof: block=64 grid=1
__global__ void scatter(const int *slots, int *out) {
  __shared__ int staged[64];
  staged[threadIdx.x] = slots[threadIdx.x];
  __syncthreads();
  out[staged[63 - threadIdx.x]] = threadIdx.x; // expect-here
}
