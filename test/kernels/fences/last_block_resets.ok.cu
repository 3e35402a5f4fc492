// Barriers carry the order to and from the thread that draws, and the last block resets the counter.
// expect: proved
// gpuproof: block=64 grid=any
// gpuproof: requires *count == 0
__global__ void finish(int *part, unsigned *count, int *total) {
  __shared__ bool is_last;
  if (threadIdx.x == 5)
    part[blockIdx.x] = blockIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    is_last = atomicInc(count, gridDim.x) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (is_last && threadIdx.x == 9) {
    for (unsigned b = 0; b < gridDim.x; ++b)
      *total += part[b];
    *count = 0;
  }
}
