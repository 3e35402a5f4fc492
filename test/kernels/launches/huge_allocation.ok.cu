// A size whose top bit is set cannot have been allocated.
// expect: proved
__global__ void clear(float *data, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] = 0;
}

void run(size_t n) {
  float *data;
  cudaMalloc(&data, n * sizeof(float));
  int blocks = (n + 255) / 256;
  clear<<<blocks, 256>>>(data, n);
}
