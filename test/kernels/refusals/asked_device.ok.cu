// The host asks the device whether it takes the block.
// expect: proved
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out, int n) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  if (device.maxThreadsPerBlock < 2048)
    fill<<<2, 1024>>>(out, n);
  else if (n > 0)
    fill<<<1, 2048>>>(out, n);
}
