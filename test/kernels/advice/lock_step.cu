// expect: bug race
// expect-message: ordered only in lock step
// expect-message: add __syncwarp()
// gpuproof: grid=1
__global__ void swap_pairs(int *out) {
  __shared__ int cell[1024];
  cell[threadIdx.x] = threadIdx.x; // expect-here
  out[threadIdx.x] = cell[threadIdx.x ^ 1]; // expect-here
}
