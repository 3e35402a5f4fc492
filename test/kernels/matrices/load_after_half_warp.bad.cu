// A barrier of each half of the warp does not order a load by the whole.
// expect: bug race
// gpuproof: block=32 grid=1
#include <mma.h>
using namespace nvcuda;
__global__ void stage(const uint4 *in) {
  __shared__ __align__(32) uint4 tile[32];
  tile[threadIdx.x] = in[threadIdx.x]; // expect-here
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::load_matrix_sync(a, (const half *)tile, 16); // expect-here
}
