// With a NaN among the scores the lanes end with different maxima, and only some reach the barrier.
// expect: unknown
// expect-message: cannot rule out divergence
// gpuproof: block=32 grid=1
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void peak(const float *scores, float *out) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  if (cg::reduce(warp, scores[threadIdx.x], cg::greater<float>()) > 1)
    __syncthreads(); // expect-here
  out[threadIdx.x] = 0;
}
