// A launch that is not given must be of whole warps.
// expect: conditional
// expect-condition: requires blockDim.x % 32 == 0
// gpuproof: grid=1
#include <mma.h>
using namespace nvcuda;
__global__ void clear(float *out) {
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> zeros;
  wmma::fill_fragment(zeros, 0);
  wmma::store_matrix_sync(out + threadIdx.x / 32 * 256, zeros, 16, wmma::mem_row_major);
}
