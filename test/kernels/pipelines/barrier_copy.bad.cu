// The threads arrive and do not wait.
// expect: bug race
// expect: bug async
#include <cuda/barrier>

// gpuproof: block=32 grid=1
__global__ void reverse(const int *in, int *out) {
  __shared__ int tile[32];
  __shared__ cuda::barrier<cuda::thread_scope_block> landed;
  if (threadIdx.x == 0)
    init(&landed, 32);
  __syncthreads();
  cuda::memcpy_async(tile + threadIdx.x, in + threadIdx.x, sizeof(int), landed); // expect-here
  landed.arrive();
  out[threadIdx.x] = tile[31 - threadIdx.x]; // expect-here
}
