// A surface's rows are counted in bytes.
// expect: proved
// expect-need: 'target' has at least width * 4 by height bytes
__global__ void clear(cudaSurfaceObject_t target, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) surf2Dwrite(0.f, target, x * 4, y);
}
