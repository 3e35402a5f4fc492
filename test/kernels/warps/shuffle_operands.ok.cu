// A distance has five bits, and a short is promoted.
// expect: proved
// gpuproof: block=32 grid=1
#include <cuda/ptx>
static_assert(sizeof(__shfl_sync(~0u, short(), 0)) == sizeof(int), "");
static_assert(sizeof(threadIdx) == sizeof(uint3), "");
__global__ void neighbours() {
  const int lane = cuda::ptx::get_sreg_tid_x();
  const int above = __shfl_down_sync(~0u, short(lane), 33);
  const int partner = cuda::ptx::shfl_sync_bfly(lane, 1, 31, ~0u);
  assert(above == min(lane + 1, 31) && partner == (lane ^ 1));
}
