// The host adds a block for the rest.
// expect: conditional
// expect-condition: requires n % 256 == 0
// expect-message: lies past the last item
__global__ void clear(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = 0;
}
void run(float *x, int n) { clear<<<n / 256 + (n % 256 != 0), 256>>>(x, n); }
