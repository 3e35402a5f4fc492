// The grid is rounded up.
// expect: proved
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out) {
  const int n = 100;
  fill<<<(n + 255) / 256, 256>>>(out, n);
}
