// The first fence reaches only the block.
// expect: bug race
// gpuproof: block=64 grid=any
// gpuproof: requires *count == 0
__global__ void finish(int *part, unsigned *count, int *total) {
  __shared__ bool is_last;
  if (threadIdx.x == 5)
    part[blockIdx.x] = blockIdx.x; // expect-here
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence_block();
    is_last = atomicInc(count, gridDim.x) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (is_last && threadIdx.x == 9) {
    for (unsigned b = 0; b < gridDim.x; ++b)
      *total += part[b]; // expect-here
    *count = 0;
  }
}
