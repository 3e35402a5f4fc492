// A ballot gives the mask of the lanes that are in range.
// expect: proved
// gpuproof: block=128 grid=any
__global__ void total(const float *in, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned mask = __ballot_sync(~0u, i < n);
  float v = 0;
  if (i < n) {
    v = in[i];
    for (int d = 16; d > 0; d /= 2) {
      const float other = __shfl_down_sync(mask, v, d);
      if (i + d < n)
        v += other;
    }
  }
  out[i] = v;
}
