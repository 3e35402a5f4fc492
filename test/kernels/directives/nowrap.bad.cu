// `nowrap` says nothing of the other buffer.
// expect: bug race
// expect: bug overflow
// gpuproof: block=64 grid=8192
// gpuproof: requires pitch >= 64 && pitch <= 1 << 20
// gpuproof: requires other_pitch >= 64 && other_pitch <= 1 << 20
// gpuproof: nowrap out
__global__ void fill(int *out, unsigned pitch, int *other, unsigned other_pitch) {
  out[blockIdx.x * pitch + threadIdx.x] = blockIdx.x;
  other[blockIdx.x * other_pitch + threadIdx.x] = blockIdx.x; // expect-here
}
