// The barrier of the grid comes after the store that it should precede.
// expect: bug race
#include <cooperative_groups.h>

// gpuproof: block=32 grid=2
__global__ void shift(int *cells) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int next = cells[i + 32]; // expect-here
  cells[i] = next;          // expect-here
  cooperative_groups::this_grid().sync();
}
