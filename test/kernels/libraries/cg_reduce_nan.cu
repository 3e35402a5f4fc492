// With a NaN among the scores the lanes end with different maxima, and only some reach the barrier.
// expect: unknown
// expect-message: divergence: it rests on floating-point arithmetic
// gpuproof: block=4 grid=1
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void peak(const float *scores, float *out) {
  auto warp = cg::tiled_partition<4>(cg::this_thread_block());
  if (cg::reduce(warp, scores[threadIdx.x], cg::greater<float>()) > 1)
    __syncthreads(); // expect-here
  out[threadIdx.x] = 0;
}
