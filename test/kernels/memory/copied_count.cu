// What a bulk copy has brought is the same for all threads, so it may steer a barrier.
// expect: proved
#include <cuda/barrier>
// gpuproof: block=64 grid=1
__global__ void steered(const int4 *in, int *out) {
  __shared__ int4 header;
  __shared__ cuda::barrier<cuda::thread_scope_block> landed;
  if (threadIdx.x == 0) init(&landed, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    cuda::device::memcpy_async_tx(&header, in, cuda::aligned_size_t<16>(16), landed);
    (void)cuda::device::barrier_arrive_tx(landed, 1, 16);
  }
  landed.wait_parity(0);
  for (int round = 0; round < header.x; ++round) {
    out[(threadIdx.x + round) % 64] = round;
    __syncthreads();
  }
}
