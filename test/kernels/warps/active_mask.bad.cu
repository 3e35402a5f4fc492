// The mask is taken before the branch, and names lanes that do not enter it.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void lead(const int *in, int *out) {
  int v = 0;
  const unsigned mask = __activemask();
  if (in[threadIdx.x] > 0) { // expect-here
    v = __shfl_sync(mask, in[threadIdx.x], __ffs(mask) - 1); // expect-here
  }
  out[threadIdx.x] = v; // expect-here
}
