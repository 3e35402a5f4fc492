// A store orders its own tile within the warp, and no other memory.
// expect: bug race
// gpuproof: block=64 grid=1
#include <mma.h>
using namespace nvcuda;
__global__ void update(float *tiles, int *mail, float *out, int rounds) {
  float *own = tiles + threadIdx.x / 32 * 256;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  mail[threadIdx.x] = 1; // expect-here
  for (int round = 0; round <= rounds; ++round) {
    wmma::load_matrix_sync(sum, own, 16, wmma::mem_row_major);
    wmma::store_matrix_sync(own, sum, 16, wmma::mem_col_major);
    out[threadIdx.x] = own[threadIdx.x % 32] + mail[threadIdx.x ^ 1]; // expect-here
  }
}
