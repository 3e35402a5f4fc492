// The host keeps the size of its allocation in an int.
// expect: proved
__global__ void clear(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] = 0;
}

void run(int n) {
  int bytes = n * sizeof(float);
  float *data;
  cudaMalloc(&data, bytes);
  clear<<<(n + 255) / 256, 256>>>(data, n);
}
