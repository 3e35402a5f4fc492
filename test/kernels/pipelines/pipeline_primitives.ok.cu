// Two groups are committed, and the older is waited for.
// expect: proved
#include <cuda_pipeline.h>

// gpuproof: block=32 grid=1
__global__ void two_groups(const int *in, int *out) {
  __shared__ int cell[2][32];
  for (int i = 0; i < 2; ++i) {
    __pipeline_memcpy_async(&cell[i][threadIdx.x], in + 32 * i + threadIdx.x, 4);
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  out[threadIdx.x] = cell[0][threadIdx.x];
  __pipeline_wait_prior(0);
}
