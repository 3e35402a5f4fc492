// The caller owns the matrix and its factors.
// expect: proved
// expect-need: 'x' has at least rows * columns elements
// expect-need: rows * columns < 2^31
// gpuproof: block=256
__global__ void scale(float *x, const float *factor, int rows, int columns) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * columns) x[i] *= factor[i / columns];
}
