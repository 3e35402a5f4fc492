// A warp cannot store a matrix in the memory of one thread.
// expect: unknown
// expect-message: a matrix in a thread's own memory
// gpuproof: block=32 grid=1
#include <mma.h>
using namespace nvcuda;
__global__ void keep(float *out) {
  float own[256] = {};
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> zeros;
  wmma::fill_fragment(zeros, 0);
  wmma::store_matrix_sync(own, zeros, 16, wmma::mem_row_major); // expect-here
  out[threadIdx.x] = own[threadIdx.x];
}
