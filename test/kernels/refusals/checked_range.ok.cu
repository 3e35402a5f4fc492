// The host takes only counts that a block can have.
// expect: proved
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out, int n) {
  if (n < 1 || n > 1024)
    return;
  fill<<<1, n>>>(out, n);
}
