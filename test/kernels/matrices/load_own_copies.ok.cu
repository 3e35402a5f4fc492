// A barrier of the warp follows the waits.
// expect: proved
// gpuproof: block=32 grid=1
#include <mma.h>
using namespace nvcuda;
#include <cuda_pipeline.h>
__global__ void stage(const half *in) {
  __shared__ __align__(32) half tile[256];
  __pipeline_memcpy_async(tile + 8 * threadIdx.x, in + 8 * threadIdx.x, 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncwarp();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::load_matrix_sync(a, tile, 16);
}
