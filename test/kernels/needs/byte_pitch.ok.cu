// A pitch in bytes gives an extent in bytes.
// expect: proved
// expect-need: 'image' has at least (height - 1) * pitch + width * 4 bytes
// gpuproof: block=64
// gpuproof: requires pitch % 4 == 0
__global__ void sum(float *out, const float *image, int width, int height, int pitch) {
  float total = 0;
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x) total += ((const float *)((const char *)image + (long long)y * pitch))[x];
  out[blockIdx.x * 64 + threadIdx.x] = total;
}
