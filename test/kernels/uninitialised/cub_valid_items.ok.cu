// Threads whose items do not count need not have any.
// expect: proved
// gpuproof: block=64 grid=1
// gpuproof: requires n >= 1 && n <= 64
#include <cub/cub.cuh>
__global__ void cub_valid_items(const float *in, float *out, int n) {
  float item;
  if (threadIdx.x < n) item = in[threadIdx.x];
  const float sum = cub::BlockReduce<float, 64>().Sum(item, n);
  if (threadIdx.x == 0) *out = sum;
}
