// Rows overlap unless the pitch is at least the width.
// The row is halved, which no pitch excuses.
// expect: bug race
__global__ void scale(float *image, int width, int height, int pitch) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y / 2 * pitch + x] *= 2; // expect-here
}
