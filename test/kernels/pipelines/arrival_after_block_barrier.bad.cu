// The consumers wait before a barrier of the block, and the producers arrive after it.
// expect: bug divergence
#include <cuda/barrier>
// gpuproof: block=64 grid=1
__global__ void hand(int *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  __shared__ int s[32];
  if (threadIdx.x == 0)
    init(&bar, 32);
  __syncthreads();
  if (threadIdx.x >= 32) {
    bar.wait_parity(0); // expect-here
    out[threadIdx.x] = s[threadIdx.x - 32];
  }
  __syncthreads(); // expect-here
  if (threadIdx.x < 32) {
    s[threadIdx.x] = threadIdx.x;
    (void)bar.arrive();
  }
}
