// The first buffer is read before anything has filled it.
// expect: bug uninitialised
// gpuproof: block=32 grid=1
// gpuproof: requires n >= 1 && n <= 1000
__global__ void double_buffer(const float *in, float *out, int n) {
  __shared__ float tile[2][32];
  int t = threadIdx.x;
  tile[1][t] = in[t];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    if (k + 1 < n) tile[(k + 1) % 2][t] = in[(k + 1) * 32 + t];
    sum += tile[k % 2][31 - t]; // expect-here
    __syncthreads();
  }
  out[t] = sum; // expect-here
}
