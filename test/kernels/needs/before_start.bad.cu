// Differences of neighbours. The caller owns the buffers.
// Thread 0 reads before the start.
// expect: conditional
// expect-condition: halo in[1]
// checked: compute-sanitizer 2025.3.1 on an H100: an invalid access
__global__ void difference(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] - in[i - 1];  // expect-here
}
void run(const float *in, float *out, int n) { difference<<<(n + 127) / 128, 128>>>(in, out, n); }
