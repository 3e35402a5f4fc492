// A test of the error handling makes a launch that is meant to fail.
// expect: proved
// expect-message: runs nothing, so it gets no verdict
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out, int n) {
  // gpuproof: allow launch -- it tests the error path
  fill<<<1, 2048>>>(out, n);
  fill<<<1, 1024>>>(out, n);
}
