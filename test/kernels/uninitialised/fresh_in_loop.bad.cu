// An array that is declared in a loop keeps nothing from the iteration before.
// expect: bug uninitialised
// gpuproof: block=32 grid=1
__global__ void fresh_in_loop(const float *in, float *out, int n) {
  for (int k = 0; k < n; ++k) {
    float row[4];
    if (k == 0)
      for (int j = 0; j < 4; ++j) row[j] = in[j];
    out[threadIdx.x] = row[k % 4]; // expect-here
  }
}
