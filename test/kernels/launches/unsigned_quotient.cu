// The grid is an unsigned quotient of the width, which must then not be negative.
// expect: proved
__global__ void paint(float *image, int width) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  image[y * width + x] = x;
}

void run(float *image, int width, int height) {
  dim3 block(8, 8);
  paint<<<dim3(width / block.x, height / block.y), block>>>(image, width);
}
