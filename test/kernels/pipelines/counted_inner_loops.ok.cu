// Inner loops of constant length commit a known number of groups, and the wait names them all.
// expect: proved
// gpuproof: block=32 grid=1
#include <cuda_pipeline.h>
__global__ void sum(float *out, const float *in, int tiles) {
  __shared__ float tile[100][32];
  float total = 0;
  for (int n = 0; n < tiles; ++n)
    for (int step = 0; step < 70; ++step) {
      for (int row = 0; row < 100; ++row) {
        __pipeline_memcpy_async(&tile[row][threadIdx.x], &in[row * 32 + threadIdx.x], 4);
        __pipeline_commit();
      }
      __pipeline_wait_prior(0);
      total += tile[99][threadIdx.x];
      __pipeline_wait_prior(0);
    }
  out[threadIdx.x] = total;
}
