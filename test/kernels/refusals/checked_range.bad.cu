// The host takes counts that no block can have.
// expect: bug launch
// expect-message: with n = 1025
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out, int n) {
  if (n < 1 || n > 2048)
    return;
  fill<<<1, n>>>(out, n); // expect-here
}
