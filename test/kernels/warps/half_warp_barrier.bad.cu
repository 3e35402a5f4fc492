// The partner is in the other half, which the mask does not name.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void swap(int *out) {
  __shared__ int cell[64];
  cell[threadIdx.x] = out[threadIdx.x]; // expect-here
  __syncwarp(threadIdx.x & 16 ? 0xffff0000 : 0xffff);
  out[threadIdx.x] = cell[threadIdx.x ^ 16]; // expect-here
}
