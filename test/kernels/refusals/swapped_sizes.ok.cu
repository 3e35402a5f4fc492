// The grid's size comes first.
// expect: proved
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out) {
  const int n = 1 << 20, threads = 256, blocks = n / threads;
  fill<<<blocks, threads>>>(out, n);
}
