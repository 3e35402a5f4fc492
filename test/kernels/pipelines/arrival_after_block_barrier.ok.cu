// The producers arrive before the barrier of the block, in each iteration.
// expect: proved
#include <cuda/barrier>
// gpuproof: block=64 grid=1
__global__ void hand(int *out, int steps) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  __shared__ int s[32];
  if (threadIdx.x == 0)
    init(&bar, 32);
  for (int step = 0; step < steps; ++step) {
    __syncthreads();
    if (threadIdx.x < 32) {
      s[threadIdx.x] = step;
      (void)bar.arrive();
    }
    bar.wait_parity(step & 1);
    if (threadIdx.x >= 32)
      out[threadIdx.x] = s[threadIdx.x - 32];
  }
  __syncthreads();
}
