// The barrier names the whole warp.
// expect: proved
// gpuproof: block=32 grid=1
#include <mma.h>
using namespace nvcuda;
__global__ void stage(const uint4 *in) {
  __shared__ __align__(32) uint4 tile[32];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncwarp(0xffffffff);
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::load_matrix_sync(a, (const half *)tile, 16);
}
