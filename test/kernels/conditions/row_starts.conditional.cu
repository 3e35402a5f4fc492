// Each thread runs from its row's start to the next row's.
// expect: conditional
// expect-condition: sorted start
// gpuproof: block=128 grid=any
__global__ void scale(const int *start, float *values, const float *factor, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  for (int j = start[row]; j < start[row + 1]; ++j) values[j] *= factor[row];
}
