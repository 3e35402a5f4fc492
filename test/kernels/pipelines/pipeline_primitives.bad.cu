// The wait leaves both groups in flight.
// expect: bug race
#include <cuda_pipeline.h>

// gpuproof: block=32 grid=1
__global__ void two_groups(const int *in, int *out) {
  __shared__ int cell[2][32];
  for (int i = 0; i < 2; ++i) {
    __pipeline_memcpy_async(&cell[i][threadIdx.x], in + 32 * i + threadIdx.x, 4); // expect-here
    __pipeline_commit();
  }
  __pipeline_wait_prior(2);
  out[threadIdx.x] = cell[0][threadIdx.x]; // expect-here
  __pipeline_wait_prior(0);
}
