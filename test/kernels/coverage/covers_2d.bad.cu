// A 2-D launch writes every pixel.
// The grid is rounded down.
// expect: bug coverage
// gpuproof: block=16,16 grid=any,any
// gpuproof: requires w >= 1 && w <= 8192 && h >= 1 && h <= 8192
// gpuproof: requires gridDim.x == (w + 15) / 16 && gridDim.y == h / 16
// gpuproof: extent out[w * h]
// gpuproof: covers out // expect-here
__global__ void fill(float *out, int w, int h) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < w && y < h) out[y * w + x] = x; // expect-here
}
