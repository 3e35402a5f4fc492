// The temporary storage is used again with no barrier.
// expect: bug race
#include <cub/cub.cuh>

// gpuproof: block=128 grid=any
// gpuproof: requires rows >= 0 && rows <= 1024 && gridDim.x <= 1024
__global__ void row_sums(const float *in, float *out, int rows) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage storage;
  for (int row = 0; row < rows; ++row) {
    const float sum = Reduce(storage).Sum(in[row * 128 + threadIdx.x]); // expect-here
    if (threadIdx.x == 0)
      out[blockIdx.x * 1024 + row] = sum;
  }
}
