// The number of items is a constant.
// expect: conditional
// expect-condition: extent x[1024]
// expect-message: lies past the last item
__global__ void clear(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = 0;
}
void run(float *x) {
  const int n = 1000;
  clear<<<(n + 255) / 256, 256>>>(x, n);
}
