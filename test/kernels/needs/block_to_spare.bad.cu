// The host always adds a block, so that no `n` fills the last.
// expect: conditional
// expect-condition: extent x[(long long)gridDim.x * 256]
// expect-message: lies past the last item
__global__ void clear(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = 0;
}
void run(float *x, int n) { clear<<<n / 256 + 1, 256>>>(x, n); }
