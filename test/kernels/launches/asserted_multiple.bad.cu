// The assertion lets the last block be partly outside the allocation.
// expect: bug bounds
__global__ void fill(float *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = 1; // expect-here
}

void run(int n) {
  assert(n % 64 == 0);
  float *out;
  cudaMalloc(&out, n * sizeof(float));
  fill<<<(n + 127) / 128, 128>>>(out);
}
