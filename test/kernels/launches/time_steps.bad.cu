// Every other step writes the smaller of two swapped buffers.
// expect: bug bounds
__global__ void fill(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = i; // expect-here
}

void run(int steps) {
  float *a, *b;
  cudaMalloc(&a, 256 * sizeof(float));
  cudaMalloc(&b, 255 * sizeof(float));
  for (int step = 0; step < steps; ++step) {
    fill<<<1, 256>>>(a, 256);
    float *spare = a;
    a = b;
    b = spare;
  }
}
