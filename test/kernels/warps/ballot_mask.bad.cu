// The mask names lanes that are out of range and go past the shuffle.
// expect: bug divergence
// gpuproof: block=128 grid=any
__global__ void total(const float *in, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned mask = __ballot_sync(~0u, i <= n);
  float v = 0;
  if (i < n) { // expect-here
    v = in[i];
    for (int d = 16; d > 0; d /= 2)
      v += __shfl_up_sync(mask, v, d); // expect-here
  }
  out[i] = v; // expect-here
}
