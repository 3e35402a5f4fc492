// The counter is atomic only within a block.
// expect: bug race
#include <cuda/atomic>

// gpuproof: block=32 grid=4
__global__ void tally(int *total) {
  cuda::atomic_ref<int, cuda::thread_scope_block> counter(*total);
  counter.fetch_add(1, cuda::memory_order_relaxed); // expect-here
}
