// Each block reads a flag of its own, and they leave the loop at different times.
// expect: bug divergence
// gpuproof: block=32 grid=2
#include <cooperative_groups.h>
__global__ void relax(int *changed, const int *in) {
  auto grid = cooperative_groups::this_grid();
  for (int round = 0;; ++round) {
    if (threadIdx.x == 0)
      changed[blockIdx.x] = in[2 * round + blockIdx.x];
    grid.sync();
    if (!changed[blockIdx.x])
      break;
    grid.sync(); // expect-here
  }
}
