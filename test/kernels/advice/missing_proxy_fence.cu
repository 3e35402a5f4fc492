// expect: bug race
// expect-message: only by a proxy fence
#include <cuda/ptx>
// gpuproof: block=32 grid=1
__global__ void send(int *out) {
  __shared__ alignas(16) int row[32];
  row[threadIdx.x] = threadIdx.x; // expect-here
  __syncthreads();
  if (threadIdx.x == 0) {
    cuda::ptx::cp_async_bulk(cuda::ptx::space_global, cuda::ptx::space_shared, out, row, 128); // expect-here
    cuda::ptx::cp_async_bulk_commit_group();
    cuda::ptx::cp_async_bulk_wait_group(cuda::ptx::n32_t<0>());
  }
}
