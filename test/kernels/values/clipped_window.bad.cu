// The window is not clipped on the left, so it reaches into the plane before.
// expect: bug race
// gpuproof: block=64
// gpuproof: requires width > 0 && radius >= 0
__global__ void spread(float *out, int n, int width, int radius) {
  int i = blockIdx.x * 64 + threadIdx.x;
  if (i >= n)
    return;
  int x = i % width;
  for (int d = 0; d < min(2 * radius + 1, width + radius - x); ++d)
    out[i * width + (d + x - radius)] = i; // expect-here
}
