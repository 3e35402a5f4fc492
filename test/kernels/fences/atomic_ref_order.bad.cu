// The ticket releases but does not acquire.
// expect: bug race
#include <cuda/atomic>

// gpuproof: block=1 grid=2
// gpuproof: requires tickets[0] == 0
__global__ void last_block(int *parts, unsigned *tickets, int *total) {
  parts[blockIdx.x] = blockIdx.x; // expect-here
  cuda::atomic_ref<unsigned, cuda::thread_scope_device> drawn(*tickets);
  if (drawn.fetch_add(1, cuda::memory_order_release) == gridDim.x - 1)
    *total = parts[0] + parts[1]; // expect-here
}
