// The assertion makes a guard needless.
// expect: proved
__global__ void fill(float *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

void run(int n) {
  assert(n % 128 == 0);
  float *out;
  cudaMalloc(&out, n * sizeof(float));
  fill<<<(n + 127) / 128, 128>>>(out);
}
