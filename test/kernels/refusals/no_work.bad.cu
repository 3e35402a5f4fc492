// The host takes counts for which the grid is empty.
// expect: bug launch
// expect-message: with n = 1
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out, int n) {
  if (n < 0 || n > 4096)
    return;
  fill<<<n / 256, 256>>>(out, n); // expect-here
}
