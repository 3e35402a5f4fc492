// A gap does not excuse a macro that is missing beside it.
// expect: error
// expect-message: -DTILE
#include <cuda/atomic>
__global__ void tiles(int *out, int n) {
  const int count = cuda::ceil_div(n, 32);
  out[threadIdx.x * TILE] = count;
}
