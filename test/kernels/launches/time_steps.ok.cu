// Two buffers of one size are swapped for any number of steps.
// expect: proved
__global__ void fill(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = i;
}

void run(int steps) {
  float *a, *b;
  cudaMalloc(&a, 256 * sizeof(float));
  cudaMalloc(&b, 256 * sizeof(float));
  for (int step = 0; step < steps; ++step) {
    fill<<<1, 256>>>(a, 256);
    float *spare = a;
    a = b;
    b = spare;
  }
}
