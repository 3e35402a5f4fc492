// One thread reserves a slot for each thread of its block.
// expect: proved
// gpuproof: block=64 grid=any
__global__ void append(int *total, int *out) {
  __shared__ int base;
  if (threadIdx.x == 0) base = atomicAdd(total, 64);
  __syncthreads();
  out[base + threadIdx.x] = threadIdx.x;
}
