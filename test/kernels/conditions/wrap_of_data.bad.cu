// `nowrap` is needed for the pitch, and must not excuse the shift of a pixel.
// expect: bug bounds
// gpuproof: block=64 grid=1
// gpuproof: extent table[128]
__global__ void map(float *out, const float *table, const unsigned char *pixels, size_t pitch) {
  const unsigned value = ((unsigned)pixels[threadIdx.x] << 24) >> 24;
  if (value < 255)
    out[threadIdx.x * pitch] = table[value]; // expect-here
}
