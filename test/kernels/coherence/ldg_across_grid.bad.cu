// A barrier of the grid does not refresh the non-coherent cache either.
// expect: bug race
// gpuproof: block=32 grid=2
#include <cooperative_groups.h>
__global__ void swap_blocks(int *data, int *out) {
  const int i = blockIdx.x * 32 + threadIdx.x;
  data[i] = i; // expect-here
  cooperative_groups::this_grid().sync();
  out[i] = __nvvm_ldg_i(data + 63 - i); // expect-here
}
