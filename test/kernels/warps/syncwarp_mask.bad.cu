// The two halves of a warp meet apart, though data crosses between them.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void swap(int *out) {
  __shared__ int cell[64];
  cell[threadIdx.x] = out[threadIdx.x]; // expect-here
  __syncwarp(0xffffu << (threadIdx.x & 16));
  out[threadIdx.x] = cell[threadIdx.x ^ 16]; // expect-here
}
