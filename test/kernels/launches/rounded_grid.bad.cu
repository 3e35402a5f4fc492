// The last block runs one element past the allocation.
// expect: bug bounds
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    out[i] = 1; // expect-here
}

void run(int n) {
  float *out;
  cudaMalloc(&out, n * sizeof(float));
  fill<<<(n + 255) / 256, 256>>>(out, n);
}
