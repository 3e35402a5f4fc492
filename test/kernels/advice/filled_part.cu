// One size says how much of the array is filled, and another how much is read. The caller keeps them in step.
// expect: unknown
// expect-message: this goes away once 'filled' is large enough
// gpuproof: block=64 grid=1
__global__ void smooth(const float *weights, float *out, int filled, int side) {
  __shared__ float mask[256];
  for (int i = threadIdx.x; i < filled && i < 256; i += 64)
    mask[i] = weights[i];
  __syncthreads();
  float sum = 0;
  for (int y = 0; y < side && y < 4; y++)
    for (int x = 0; x < side && x < 4; x++)
      sum += mask[y * side % 252 + x]; // expect-here
  out[threadIdx.x] = sum; // expect-here
}
