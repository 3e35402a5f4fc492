// The first threads of a block also load the halo.
// expect: conditional
// expect-condition: requires blockDim.x % 32 == 0
// expect-condition: requires blockDim.x <= 128
__global__ void blur(const float *in, float *out) {
  __shared__ float tile[128 + 4];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[t + 2] = in[i + 2];
  if (t < 2) {
    tile[t] = in[i];
    tile[t + blockDim.x + 2] = in[i + blockDim.x + 2];
  }
  __syncthreads();
  float sum = 0;
  for (int d = 0; d <= 4; ++d) sum += tile[t + d];
  out[i] = sum;
}
