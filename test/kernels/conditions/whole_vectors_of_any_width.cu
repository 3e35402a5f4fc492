// A head is cut into vectors whose width is an argument.
// expect: conditional
// expect-condition: requires size >= 0
// expect-condition: requires size % width == 0
// gpuproof: block=64 grid=1
// gpuproof: requires width > 0 && heads > 0
__global__ void repack(float *out, int heads, int size, int width) {
  for (int i = threadIdx.x; i < heads * size; i += 64) {
    int head = i / size, offset = i % size;
    out[head * (size / width) * width * 2 + offset / width * width * 2 + offset % width] = i;
  }
}
