// The threads that took a branch may meet as a coalesced group.
// expect: proved
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

// gpuproof: block=32 grid=1
__global__ void positives(int *data) {
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  if (data[threadIdx.x] > 0)
    cg::coalesced_threads().sync();
  __syncthreads();
}
