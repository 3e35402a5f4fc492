// Everything in this index is bounded, so that it wraps is a fault and no condition.
// expect: bug race
// gpuproof: block=64 grid=8192
// gpuproof: requires pitch == 1 << 20
__global__ void fill(int *out, unsigned pitch) {
  out[blockIdx.x * pitch + threadIdx.x] = blockIdx.x; // expect-here
}
