// A bulk copy that reports to an mbarrier cannot read shared memory of its own block.
// expect: bug async
// expect-message: from global to shared
// gpuproof: block=1 grid=1
#include <cuda/barrier>
__global__ void fetch(const int4 *in) {
  __shared__ int4 tile[2];
  __shared__ cuda::barrier<cuda::thread_scope_block> landed;
  init(&landed, 1);
  cuda::device::memcpy_async_tx(tile, tile + 1, cuda::aligned_size_t<16>(16), landed); // expect-here
  landed.wait(cuda::device::barrier_arrive_tx(landed, 1, 16));
}
