// A phase ends when the copies that report to it have landed.
// expect: proved
#include <cuda/barrier>

// gpuproof: block=32 grid=1
__global__ void reverse(const int *in, int *out) {
  __shared__ int tile[32];
  __shared__ cuda::barrier<cuda::thread_scope_block> landed;
  if (threadIdx.x == 0)
    init(&landed, 32);
  __syncthreads();
  cuda::memcpy_async(tile + threadIdx.x, in + threadIdx.x, sizeof(int), landed);
  landed.arrive_and_wait();
  out[threadIdx.x] = tile[31 - threadIdx.x];
}
