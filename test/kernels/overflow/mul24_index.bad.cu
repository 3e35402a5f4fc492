// A width that is stated does not fit the 24 bits of a factor.
// expect: bug race
// gpuproof: block=16,16
// gpuproof: requires width == 16777217
__global__ void fill(int *out, unsigned width, unsigned height) {
  unsigned x = __umul24(blockIdx.x, blockDim.x) + threadIdx.x;
  unsigned y = __umul24(blockIdx.y, blockDim.y) + threadIdx.y;
  if (x < width && y < height)
    out[__umul24(y, width) + x] = x; // expect-here
}
