// The last store is still reading when the block exits.
// expect: bug async
// expect-message: in flight when its block exits
// gpuproof: block=1 grid=1
#include <cuda/ptx>
namespace ptx = cuda::ptx;
__global__ void repeat(int4 *out, int count) {
  __shared__ int4 row;
  row = {};
  ptx::fence_proxy_async();
  for (int i = 0; i < count; ++i) {
    ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, out + i, &row, 16); // expect-here
    ptx::cp_async_bulk_commit_group();
  }
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<1>());
}
