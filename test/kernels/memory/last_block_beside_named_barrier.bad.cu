// The flag is set in every block by a store that stands after its load, but runs before it.
// expect: bug race
// gpuproof: block=64 grid=8
// gpuproof: requires done[0] == 0
__global__ void total(int *parts, unsigned *done, int *out) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = blockIdx.x; // expect-here
    __threadfence();
    isLast = atomicAdd(done, 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (threadIdx.x >= 32) asm volatile("bar.sync 1, 64;");
  if (threadIdx.x == 32 && isLast) out[blockIdx.x] = parts[0]; // expect-here
  if (threadIdx.x == 0) isLast = true;
  if (threadIdx.x < 32) asm volatile("bar.arrive 1, 64;");
}
