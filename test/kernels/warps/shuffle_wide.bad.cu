// Each half of the warp gets a base of its own.
// expect: bug race
// gpuproof: block=32 grid=1
__global__ void scatter(const long long *bases, double *out) {
  const long long base = __shfl_sync(~0u, bases[threadIdx.x] & 0xffff, 0, 16);
  out[base + threadIdx.x] = __shfl_xor_sync(~0u, double(threadIdx.x), 1); // expect-here
}
