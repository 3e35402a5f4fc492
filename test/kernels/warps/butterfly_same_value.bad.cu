// The butterfly lacks its last step, so neighbouring lanes store different sums.
// expect: bug race
// gpuproof: block=128 grid=any
__global__ void row_sums(const float *in, float *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = in[i];
  for (int d = 16; d > 1; d /= 2)
    v += __shfl_xor_sync(~0u, v, d);
  out[i / 32] = v; // expect-here
}
