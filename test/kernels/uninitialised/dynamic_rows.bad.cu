// Of a tile in dynamic shared memory, the last column is left out.
// expect: bug uninitialised
// gpuproof: block=16,8 grid=1
// gpuproof: requires w >= 1 && w <= 100 && h >= 1 && h <= 100
__global__ void dynamic_rows(const float *in, float *out, int w, int h) {
  extern __shared__ float tile[];
  for (int y = threadIdx.y; y < h; y += blockDim.y)
    for (int x = threadIdx.x; x < w - 1; x += blockDim.x) tile[y * w + x] = in[y * w + x];
  __syncthreads();
  for (int y = threadIdx.y; y < h; y += blockDim.y)
    for (int x = threadIdx.x; x < w; x += blockDim.x)
      out[y * w + x] = tile[y * w + (w - 1 - x)]; // expect-here
}
