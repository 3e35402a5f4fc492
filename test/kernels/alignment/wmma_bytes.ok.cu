// A fragment of 8-bit integers is small, so its tile may start at any multiple of 16 bytes.
// expect: proved
// gpuproof: block=32 grid=1
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void product(int *out, const signed char *a, const signed char *b) {
  fragment<matrix_a, 16, 16, 16, signed char, row_major> left;
  fragment<matrix_b, 16, 16, 16, signed char, col_major> right;
  fragment<accumulator, 16, 16, 16, int> sum;
  fill_fragment(sum, 0);
  for (int k = 0; k < 2; ++k) {
    load_matrix_sync(left, a + 16 * k, 32);
    load_matrix_sync(right, b + 16 * k, 32);
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(out, sum, 16, mem_row_major);
}
