// A stride that doubles up to an open bound is assumed not to overflow, although its loop is unrolled.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void fold(int *data, int n) {
  __shared__ int s[64];
  int t = threadIdx.x;
  for (int stride = 1; stride < n; stride *= 2) {
    int v = t >= stride ? s[t - stride] : 0;
    __syncthreads();
    s[t] += v;
    __syncthreads();
  }
}
