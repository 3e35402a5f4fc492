// The pitch's product is taken not to wrap, and the shift of the data still does.
// expect: conditional
// expect-condition: requires pitch >= 1
// gpuproof: block=64 grid=1
// gpuproof: extent table[255]
__global__ void map(float *out, const float *table, const unsigned char *pixels, size_t pitch) {
  const unsigned value = ((unsigned)pixels[threadIdx.x] << 24) >> 24;
  if (value < 255)
    out[threadIdx.x * pitch] = table[value];
}
