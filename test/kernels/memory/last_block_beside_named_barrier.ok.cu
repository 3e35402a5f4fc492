// The flag that tells a block that it is the last is followed past named barriers.
// expect: proved
// gpuproof: block=64 grid=8
// gpuproof: requires done[0] == 0
__global__ void total(int *parts, unsigned *done, int *out) {
  __shared__ bool isLast;
  asm volatile("bar.sync 1, 64;");
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = blockIdx.x;
    __threadfence();
    isLast = atomicAdd(done, 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (isLast && threadIdx.x < gridDim.x) out[threadIdx.x] = parts[threadIdx.x];
  asm volatile("bar.sync 1, 64;");
}
