// The launch is cooperative, and the plain one never comes to the barrier of the grid.
// expect: proved
#include <cooperative_groups.h>
__global__ void reverse(float *a, float *b, bool both) {
  int i = blockIdx.x * 256 + threadIdx.x;
  a[i] = i;
  if (both) {
    cooperative_groups::this_grid().sync();
    b[i] = a[1023 - i];
  }
}
void run(float *a, float *b) {
  bool both = true;
  void *arguments[] = {&a, &b, &both};
  cudaLaunchCooperativeKernel((void *)reverse, 4, 256, arguments);
  reverse<<<4, 256>>>(a, b, false);
}
