// What the host asks the device has no bearing on the block.
// expect: bug launch
// expect-message: 2048 threads
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out, int n) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  if (device.integrated)
    fill<<<1, 2048>>>(out, n); // expect-here
}
