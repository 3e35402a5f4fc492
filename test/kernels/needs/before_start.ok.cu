// Differences of neighbours. The caller owns the buffers.
// expect: proved
// expect-need: 'in' has at least n elements
__global__ void difference(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] - (i > 0 ? in[i - 1] : 0);
}
void run(const float *in, float *out, int n) { difference<<<(n + 127) / 128, 128>>>(in, out, n); }
