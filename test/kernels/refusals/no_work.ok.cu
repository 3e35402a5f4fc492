// The grid is empty only if there is nothing to do.
// expect: proved
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out, int n) {
  if (n < 0 || n > 4096)
    return;
  fill<<<(n + 255) / 256, 256>>>(out, n);
}
