// A strided loop fills a 2-D tile through a view, for any block.
// The barrier is missing.
// expect: bug race
struct View {
  float *cells;
  int pitch;
  __device__ float &operator()(int y, int x) const { return cells[y * pitch + x]; }
};
__global__ void blur(const float *in, float *out) {
  __shared__ float storage[18 * 18];
  View tile{storage, 18}, result{out + blockIdx.x * 256l, 16};
  for (int y = threadIdx.y; y < 18; y += blockDim.y)
    for (int x = threadIdx.x; x < 18; x += blockDim.x) tile(y, x) = in[y * 18 + x]; // expect-here
  for (int y = threadIdx.y; y < 16; y += blockDim.y)
    for (int x = threadIdx.x; x < 16; x += blockDim.x) result(y, x) = tile(y, x) + tile(y + 2, x + 2); // expect-here
}
