// After a grid barrier all blocks read the same flag, so they leave the loop together.
// expect: proved
// gpuproof: block=32 grid=2
#include <cooperative_groups.h>
__global__ void relax(int *changed, const int *in) {
  auto grid = cooperative_groups::this_grid();
  for (int round = 0;; ++round) {
    if (threadIdx.x == 0)
      changed[blockIdx.x] = in[2 * round + blockIdx.x];
    grid.sync();
    if (!changed[0])
      break;
    grid.sync();
  }
}
