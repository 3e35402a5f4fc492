// The result may be stored over either input.
// One input is read in reverse.
// expect: bug race
// gpuproof: block=128 grid=any
// gpuproof: alias x y out
__global__ void add(const float *x, const float *y, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = x[i] + y[n - 1 - i]; // expect-here
}
