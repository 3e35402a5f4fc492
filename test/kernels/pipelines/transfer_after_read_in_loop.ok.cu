// A warp barrier parts the reads of one round from the copy of the next.
// expect: proved
#include <cuda_pipeline.h>
// gpuproof: block=32 grid=1
__global__ void sum(const int *in, int *out, int n) {
  __shared__ int slot[32];
  for (int i = 0; i < n; ++i) {
    __pipeline_memcpy_async(&slot[threadIdx.x], in + threadIdx.x, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncwarp();
    out[threadIdx.x] += slot[threadIdx.x ^ 1];
    __syncwarp();
  }
}
