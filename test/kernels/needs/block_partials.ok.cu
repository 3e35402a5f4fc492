// One sum for each block. That 'partial' grows with the rounded grid is no missing guard.
// expect: proved
// expect-need: 'partial' has at least gridDim.x elements
__global__ void sums(const float *in, float *partial, int n) {
  __shared__ float tile[128];
  int t = threadIdx.x, i = blockIdx.x * 128 + t;
  tile[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int d = 64; d > 0; d /= 2) {
    if (t < d) tile[t] += tile[t + d];
    __syncthreads();
  }
  if (t == 0) partial[blockIdx.x] = tile[0];
}
void run(const float *in, float *partial, int n) { sums<<<(n + 127) / 128, 128>>>(in, partial, n); }
