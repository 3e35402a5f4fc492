// `h >= w` would prove it, but the number of rows is no pitch.
// expect: bug race
// gpuproof: block=16,16 grid=4,4
__global__ void k(int *out, int w, int h) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < w && y < h) out[y * h + x] = x; // expect-here
}
