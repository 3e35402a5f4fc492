// The block's second warp has only 16 threads.
// expect: bug divergence
// expect-message: needs a full warp
// gpuproof: block=48 grid=1
#include <mma.h>
using namespace nvcuda;
__global__ void clear(float *out) {
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> zeros;
  wmma::fill_fragment(zeros, 0);
    wmma::store_matrix_sync(out + threadIdx.x / 32 * 256, zeros, 16, wmma::mem_row_major); // expect-here
}
