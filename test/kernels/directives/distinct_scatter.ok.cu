// Rows are scattered through a permutation.
// expect: proved
// gpuproof: block=32 grid=any
// gpuproof: distinct order
__global__ void permute(const int *order, const float *in, float *out, int n) {
  for (int row = blockIdx.x; row < n; row += gridDim.x)
    out[order[row] * 32 + threadIdx.x] = in[row * 32 + threadIdx.x];
}
