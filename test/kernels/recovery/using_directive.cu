// A function of libcu++ that a using-directive makes visible.
// expect: unknown
// expect-message: 'ceil_div'
#include <cuda/atomic>
using namespace cuda;
__global__ void tiles(int *out, int n) { out[threadIdx.x] = ceil_div(n, 32); } // expect-here
