// Each thread scales one row of a CSR matrix.
// expect: proved
// gpuproof: block=128 grid=any
// gpuproof: sorted start
__global__ void scale(const int *start, float *values, const float *factor, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  for (int j = start[row]; j < start[row + 1]; ++j) values[j] *= factor[row];
}
