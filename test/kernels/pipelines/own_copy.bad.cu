// The wait leaves the newest group in flight.
// expect: bug race
// expect: bug async
#include <cuda_pipeline.h>
// gpuproof: block=64 grid=1
// gpuproof: requires n >= 0 && n <= 1024
__global__ void sum(const int *in, int *out, int n) {
  __shared__ int slot[64];
  int total = 0;
  for (int i = 0; i < n; ++i) {
    __pipeline_memcpy_async(&slot[threadIdx.x], in + i * 64 + threadIdx.x, 4); // expect-here
    __pipeline_commit();
    __pipeline_wait_prior(1);
    total += slot[threadIdx.x]; // expect-here
  }
  out[threadIdx.x] = total;
}
