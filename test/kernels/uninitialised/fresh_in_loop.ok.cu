// The correct twin of fresh_in_loop.bad.cu.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void fresh_in_loop(const float *in, float *out, int n) {
  float row[4];
  for (int k = 0; k < n; ++k) {
    if (k == 0)
      for (int j = 0; j < 4; ++j) row[j] = in[j];
    out[threadIdx.x] = row[k % 4];
  }
}
