// The correct twin of variable.bad.cu.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void variable(const int *in, float *out, int n) {
  int slot;
  if (threadIdx.x < n) slot = in[threadIdx.x];
  if (threadIdx.x < n) atomicAdd(&out[slot & 63], 1.0f);
}
