// A partial tile is read up to its constant end.
// expect: bug uninitialised
// gpuproof: block=64 grid=1
// gpuproof: requires filled > 0 && filled < 64
__global__ void smooth(const float *weights, float *out, int filled) {
  __shared__ float mask[64];
  if (threadIdx.x < filled)
    mask[threadIdx.x] = weights[threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int x = 0; x < 64; x++)
    sum += mask[x]; // expect-here
  out[threadIdx.x] = sum; // expect-here
}
