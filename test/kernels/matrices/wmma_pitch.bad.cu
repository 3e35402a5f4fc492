// The pitch is too small, so the tiles overlap.
// expect: bug race
#include <mma.h>
using namespace nvcuda;

// gpuproof: block=64 grid=1
// gpuproof: extent out[16 * 32]
__global__ void fill(float *out) {
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, float(threadIdx.x / 32));
  wmma::store_matrix_sync(out + threadIdx.x / 32 * 16, sum, 24, wmma::mem_row_major); // expect-here
}
