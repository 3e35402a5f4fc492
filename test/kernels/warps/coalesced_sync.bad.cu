// A whole tile is named, though only some of it took the branch.
// expect: bug divergence
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

// gpuproof: block=32 grid=1
__global__ void positives(int *data) {
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  if (data[threadIdx.x] > 0) // expect-here
    tile.sync(); // expect-here
  __syncthreads(); // expect-here
}
