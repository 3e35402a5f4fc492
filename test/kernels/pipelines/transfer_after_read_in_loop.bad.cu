// The next copy may overtake the read of the round before.
// expect: bug race
#include <cuda_pipeline.h>
// gpuproof: block=32 grid=1
__global__ void sum(const int *in, int *out, int n) {
  __shared__ int slot[32];
  for (int i = 0; i < n; ++i) {
    __pipeline_memcpy_async(&slot[threadIdx.x], in + threadIdx.x, 4); // expect-here
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncwarp();
    out[threadIdx.x] += slot[threadIdx.x ^ 1]; // expect-here
  }
}
