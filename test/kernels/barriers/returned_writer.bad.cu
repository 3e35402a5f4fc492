// The barrier does not order what a thread wrote that has returned before it.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void upper(float *out) {
  __shared__ float tile[64];
  tile[threadIdx.x] = 1; // expect-here
  if (threadIdx.x >= 32) return;
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x + 32]; // expect-here
}
