// Each half of a warp swaps within itself.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void swap(int *out) {
  __shared__ int cell[64];
  cell[threadIdx.x] = out[threadIdx.x];
  __syncwarp(threadIdx.x & 16 ? 0xffff0000 : 0xffff);
  out[threadIdx.x] = cell[threadIdx.x ^ 8];
}
