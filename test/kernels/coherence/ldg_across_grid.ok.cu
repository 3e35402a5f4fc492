// The read-only load is of the half that this launch leaves alone.
// expect: proved
// gpuproof: block=32 grid=2
#include <cooperative_groups.h>
__global__ void swap_blocks(int *data, int *out) {
  const int i = blockIdx.x * 32 + threadIdx.x;
  data[i] = i;
  cooperative_groups::this_grid().sync();
  out[i] = __nvvm_ldg_i(data + 127 - i);
}
