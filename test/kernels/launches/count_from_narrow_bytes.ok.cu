// The count is computed back from a size that the host keeps in an int.
// expect: proved
__global__ void clear(float *data, size_t count) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    data[i] = 0;
}

void run(int n) {
  int bytes = n * sizeof(float);
  float *data;
  cudaMalloc(&data, bytes);
  clear<<<(n + 255) / 256, 256>>>(data, bytes / sizeof(float));
}
