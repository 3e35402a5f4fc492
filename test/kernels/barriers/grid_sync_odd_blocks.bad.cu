// Only the even blocks come to a barrier that waits for all.
// expect: bug divergence
#include <cooperative_groups.h>

// gpuproof: block=32 grid=2
__global__ void shift(int *cells) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (blockIdx.x % 2 == 0)
    cooperative_groups::this_grid().sync(); // expect-here
  cells[i] = i;
}
