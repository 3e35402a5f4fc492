// A window is clipped to the image with `max` and `min`, so it stays in the thread's own plane.
// expect: proved
// gpuproof: block=64
// gpuproof: requires width > 0 && radius >= 0
__global__ void spread(float *out, int n, int width, int radius) {
  int i = blockIdx.x * 64 + threadIdx.x;
  if (i >= n)
    return;
  int x = i % width;
  for (int d = max(0, radius - x); d < min(2 * radius + 1, width + radius - x); ++d)
    out[i * width + (d + x - radius)] = i;
}
