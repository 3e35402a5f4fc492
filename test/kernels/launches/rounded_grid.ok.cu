// The grid is rounded up, and the guard keeps the last block within the allocation.
// expect: proved
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(int n) {
  float *out;
  cudaMalloc(&out, n * sizeof(float));
  fill<<<(n + 255) / 256, 256>>>(out, n);
}
