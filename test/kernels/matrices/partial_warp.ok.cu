// The warp that is not full stays out.
// expect: proved
// gpuproof: block=48 grid=1
#include <mma.h>
using namespace nvcuda;
__global__ void clear(float *out) {
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> zeros;
  wmma::fill_fragment(zeros, 0);
  if (threadIdx.x < 32)
    wmma::store_matrix_sync(out + threadIdx.x / 32 * 256, zeros, 16, wmma::mem_row_major);
}
