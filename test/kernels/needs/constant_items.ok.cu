// The number of items is a constant.
// expect: proved
__global__ void clear(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 0;
}
void run(float *x) {
  const int n = 1000;
  clear<<<(n + 255) / 256, 256>>>(x, n);
}
