// A size that is open is small enough for a 24-bit product, as a need says.
// expect: proved
// gpuproof: block=16,16
// expect-need: width * 256 < 2^31
__global__ void fill(int *out, unsigned width, unsigned height) {
  unsigned x = __umul24(blockIdx.x, blockDim.x) + threadIdx.x;
  unsigned y = __umul24(blockIdx.y, blockDim.y) + threadIdx.y;
  if (x < width && y < height)
    out[__umul24(y, width) + x] = x;
}
