// The rows of a matrix tile start at multiples of 16 bytes.
// expect: bug alignment
// gpuproof: block=32 grid=1
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void product(float *out, const half *a, const half *b) {
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0.f);
  load_matrix_sync(left, a, 20); // expect-here
  load_matrix_sync(right, b, 16);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(out, sum, 16, mem_row_major);
}
