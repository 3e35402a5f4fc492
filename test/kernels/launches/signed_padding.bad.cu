// An int is added to an unsigned size.
// expect: bug bounds
__global__ void clear(float *data, unsigned n, int pad) {
  if (threadIdx.x < n)
    data[threadIdx.x] = pad; // expect-here
}

void run(unsigned n, int pad) {
  if (n < 8 || n > 256 || pad < -4 || pad > 4)
    return;
  float *data;
  cudaMalloc(&data, (n + pad) * sizeof(float));
  clear<<<1, 256>>>(data, n, pad);
}
