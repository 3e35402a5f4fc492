// Rows overlap unless the pitch is at least the width.
// expect: conditional
// expect-condition: requires pitch >= width
__global__ void scale(float *image, int width, int height, int pitch) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * pitch + x] *= 2;
}
