// The blocks of a grid may meet at different calls, which the prover does not follow.
// expect: unknown
// expect-message: divergence: the prover has no rule for how these threads are ordered
// gpuproof: block=32 grid=2
#include <cooperative_groups.h>
__global__ void roles(int *out) {
  if (blockIdx.x == 0) {
    out[threadIdx.x] = 1;
    cooperative_groups::this_grid().sync(); // expect-here
  } else {
    cooperative_groups::this_grid().sync();
    out[threadIdx.x] += 1;
  }
}
