// Tiles of 16 share the slot of their warp.
// expect: bug race
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

// gpuproof: grid=1
// gpuproof: requires blockDim.x == 128
__global__ void sums(const float *in, float *out) {
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  const float sum = cg::reduce(tile, in[threadIdx.x], cg::plus<float>());
  if (tile.thread_rank() == 0)
    out[threadIdx.x / 32] = sum + threadIdx.x; // expect-here
}
