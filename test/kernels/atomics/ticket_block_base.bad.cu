// One thread reserves slots for its block, one too few.
// expect: bug race
// gpuproof: block=64 grid=any
__global__ void append(int *total, int *out) {
  __shared__ int base;
  if (threadIdx.x == 0) base = atomicAdd(total, 63);
  __syncthreads();
  out[base + threadIdx.x] = threadIdx.x; // expect-here
}
