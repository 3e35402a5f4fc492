// The first threads of a block also load the halo.
// The barrier is missing, which no size excuses.
// expect: bug race
__global__ void blur(const float *in, float *out) {
  __shared__ float tile[128 + 4];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[t + 2] = in[i + 2]; // expect-here
  if (t < 2) {
    tile[t] = in[i];
    tile[t + blockDim.x + 2] = in[i + blockDim.x + 2];
  }
  float sum = 0;
  for (int d = 0; d <= 4; ++d) sum += tile[t + d]; // expect-here
  out[i] = sum;
}
