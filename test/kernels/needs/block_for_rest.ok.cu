// The host adds a block for the rest.
// expect: proved
__global__ void clear(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 0;
}
void run(float *x, int n) { clear<<<n / 256 + (n % 256 != 0), 256>>>(x, n); }
