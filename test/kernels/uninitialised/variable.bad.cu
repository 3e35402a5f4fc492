// The variable is set on one path only, and used on both.
// expect: bug uninitialised
// gpuproof: block=32 grid=1
__global__ void variable(const int *in, float *out, int n) {
  int slot; // expect-here
  if (threadIdx.x < n) slot = in[threadIdx.x];
  if (threadIdx.x <= n) atomicAdd(&out[slot & 63], 1.0f); // expect-here
}
