// Nothing fills the fragment that the product is added to.
// expect: bug uninitialised
// gpuproof: block=32 grid=1
#include <mma.h>
using namespace nvcuda;
__global__ void accumulator(const half *a, const half *b, float *out) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum; // expect-here
  for (int k = 0; k < 4; ++k) {
    wmma::load_matrix_sync(left, a + 256 * k, 16);
    wmma::load_matrix_sync(right, b + 256 * k, 16);
    wmma::mma_sync(sum, left, right, sum);
  }
  wmma::store_matrix_sync(out, sum, 16, wmma::mem_row_major); // expect-here
}
