// A warp barrier does not order the slice of another warp.
// expect: bug race
// gpuproof: block=128 grid=any
// gpuproof: requires rows <= 1 << 20 && gridDim.x <= 1024
__global__ void reverse_rows(float *data, int rows) {
  __shared__ float slice[4][32];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  slice[warp][lane] = 0;
  __syncthreads();
  for (int row = blockIdx.x * 4 + warp; row < rows; row += gridDim.x * 4) {
    slice[warp][lane] = data[row * 32 + lane]; // expect-here
    __syncwarp();
    data[row * 32 + lane] = slice[warp ^ 1][31 - lane]; // expect-here
    __syncwarp();
  }
}
