// The thread that starts the copy may exit, if another waits for it.
// expect: proved
// gpuproof: block=64 grid=1
#include <cuda/barrier>
__global__ void fetch(const int4 *in) {
  __shared__ int4 tile;
  __shared__ cuda::barrier<cuda::thread_scope_block> landed;
  if (threadIdx.x == 0)
    init(&landed, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    cuda::device::memcpy_async_tx(&tile, in, cuda::aligned_size_t<16>(16), landed);
    (void)cuda::device::barrier_arrive_tx(landed, 1, 16);
  }
  if (threadIdx.x >= 32) landed.wait_parity(0);
}
