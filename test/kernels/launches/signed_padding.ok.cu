// An int is added to an unsigned size.
// expect: proved
__global__ void clear(float *data, unsigned n, int pad) {
  if (threadIdx.x < n)
    data[threadIdx.x] = pad;
}

void run(unsigned n, int pad) {
  if (n < 8 || n > 256 || pad < 0 || pad > 4)
    return;
  float *data;
  cudaMalloc(&data, (n + pad) * sizeof(float));
  clear<<<1, 256>>>(data, n, pad);
}
