// One lane waits for another, which first needs it for a shuffle.
// expect: bug divergence
#include <cuda/barrier>
// gpuproof: block=32 grid=1
__global__ void hand(int *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  if (threadIdx.x == 0)
    init(&bar, 1);
  __syncthreads();
  if (threadIdx.x == 1)
    bar.wait_parity(0); // expect-here
  out[threadIdx.x] = __shfl_sync(~0u, threadIdx.x, 0); // expect-here
  if (threadIdx.x == 0)
    (void)bar.arrive();
}
