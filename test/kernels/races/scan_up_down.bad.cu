// A work-efficient scan for any block size.
// The down-sweep has no barrier.
// expect: bug race
// gpuproof: requires n == 2 * blockDim.x && (n & (n - 1)) == 0
__global__ void scan(float *data, int n) {
  extern __shared__ float s[];
  int t = threadIdx.x, step = 1;
  s[2 * t] = data[2 * t];
  s[2 * t + 1] = data[2 * t + 1];
  for (int d = n / 2; d > 0; d /= 2, step *= 2) {
    __syncthreads();
    if (t < d) s[step * (2 * t + 2) - 1] += s[step * (2 * t + 1) - 1];
  }
  if (t == 0) s[n - 1] = 0;
  for (int d = 1; d < n; d *= 2) {
    step /= 2;
    if (t < d) {
      int a = step * (2 * t + 1) - 1, b = a + step;
      float old = s[a];
      s[a] = s[b]; // expect-here
      s[b] += old; // expect-here
    }
  }
  __syncthreads();
  data[2 * t] = s[2 * t];
  data[2 * t + 1] = s[2 * t + 1];
}
