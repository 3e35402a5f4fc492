// The wait leaves the last group of each round in flight.
// expect: bug race
// gpuproof: block=32 grid=1
#include <cuda_pipeline.h>
__global__ void sum(float *out, const float *in, int tiles) {
  __shared__ float tile[100][32];
  float total = 0;
  for (int n = 0; n < tiles; ++n)
    for (int step = 0; step < 70; ++step) {
      for (int row = 0; row < 100; ++row) {
        __pipeline_memcpy_async(&tile[row][threadIdx.x], &in[row * 32 + threadIdx.x], 4); // expect-here
        __pipeline_commit();
      }
      __pipeline_wait_prior(1);
      total += tile[99][threadIdx.x]; // expect-here
      __pipeline_wait_prior(0);
    }
  out[threadIdx.x] = total;
}
