// Lane 31 is there, so every lane gets its number.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void pairs(const int *in, int *out) {
  const int from = __shfl_sync(~0u, threadIdx.x, 31);
  out[threadIdx.x * (from == 31)] = threadIdx.x;
}
