// The producer's arm comes second, and rewrites a slot before the consumers read it.
// expect: bug bounds
#include <cuda/barrier>
// gpuproof: block=64 grid=1
__global__ void gather(const int *in, int *out) {
  __shared__ alignas(16) int tile[32];
  __shared__ int slot[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> full;
  const int t = threadIdx.x;
  if (t == 0) init(&full, 1);
  slot[t] = 63 - t;
  __syncthreads();
  if (t >= 32) {
    full.wait_parity(0);
    out[t] = tile[slot[t]]; // expect-here
  } else if (t == 0) {
    slot[32] = 32;
    cuda::device::memcpy_async_tx(tile, in, cuda::aligned_size_t<16>(128), full);
    (void)cuda::device::barrier_arrive_tx(full, 1, 128);
  }
}
