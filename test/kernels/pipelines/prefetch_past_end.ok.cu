// The last round asks for no row.
// expect: proved
// gpuproof: block=32 grid=1
#include <cuda_pipeline.h>
// gpuproof: requires rows >= 1 && rows <= 1000
__global__ void sum_rows(const int *in, int *out, int rows) {
  __shared__ int tile[2][32];
  int sum = 0;
  __pipeline_memcpy_async(&tile[0][threadIdx.x], in + threadIdx.x, 4);
  __pipeline_commit();
  for (int row = 0; row < rows; ++row) {
    if (row + 1 < rows)
      __pipeline_memcpy_async(&tile[(row + 1) % 2][threadIdx.x], in + 32 * (row + 1) + threadIdx.x, 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    sum += tile[row % 2][threadIdx.x];
  }
  out[threadIdx.x] = sum;
}
