// A ring that two warps run against program order does not keep other objects from being followed.
// expect: proved
#include <cuda/barrier>
// gpuproof: block=64 grid=1
// gpuproof: requires 0 <= rounds && rounds <= 1000
__global__ void gather(const int *in, int *out, int rounds) {
  __shared__ alignas(16) int tile[32];
  __shared__ int slot[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> full, empty;
  const int t = threadIdx.x;
  if (t == 0) {
    init(&full, 1);
    init(&empty, 32);
  }
  slot[t] = 63 - t;
  __syncthreads();
  if (t == 0) {
    for (int round = 0; round < rounds; ++round) {
      if (round > 0) empty.wait_parity((round - 1) % 2);
      asm volatile("fence.proxy.async;");
      cuda::device::memcpy_async_tx(tile, in + 32 * round, cuda::aligned_size_t<16>(128), full);
      (void)cuda::device::barrier_arrive_tx(full, 1, 128);
    }
  } else if (t >= 32) {
    for (int round = 0; round < rounds; ++round) {
      full.wait_parity(round % 2);
      out[32 * round + slot[t]] = tile[slot[t]];
      (void)empty.arrive();
    }
  }
}
