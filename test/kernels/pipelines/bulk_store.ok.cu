// A tile is reused once the bulk copy has read it.
// expect: proved
#include <cuda/ptx>
namespace ptx = cuda::ptx;

// gpuproof: block=32 grid=1
__global__ void store(int *out) {
  __shared__ __align__(16) int tile[32];
  tile[threadIdx.x] = threadIdx.x;
  ptx::fence_proxy_async();
  __syncthreads();
  if (threadIdx.x == 0) {
    ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, out, tile, sizeof(tile));
    ptx::cp_async_bulk_commit_group();
    ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
  }
  __syncthreads();
  tile[threadIdx.x] = 0;
  ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
}
