// The lanes that are together need not be all those in the branch.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void lead(const int *in, int *out) {
  int v = 0;
  if (in[threadIdx.x] > 0) {
    const unsigned mask = __activemask();
    v = __shfl_sync(mask, in[threadIdx.x], __ffs(mask) - 1);
  }
  out[threadIdx.x] = v;
}
