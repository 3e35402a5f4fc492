// The quotient is 0, so nothing is filled.
// expect: bug launch
// expect-message: runs nothing: the grid has 0 blocks along x
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out) {
  const int n = 100;
  fill<<<n / 256, 256>>>(out, n); // expect-here
}
