// Rows are a number of bytes apart.
// expect: conditional
// expect-condition: requires pitch >= 4 * width
// expect-condition: requires (long long)pitch % 4 == 0
__global__ void scale(float *image, int width, int height, size_t pitch) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) ((float *)((char *)image + y * pitch))[x] *= 2;
}
