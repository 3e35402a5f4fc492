// What wraps in the smallest launch is meant to, and is not assumed away.
// expect: bug race
// gpuproof: block=64 grid=1
// gpuproof: nowrap out
__global__ void fill(int *out) {
  out[threadIdx.x * 0x10000000u] = threadIdx.x; // expect-here
}
