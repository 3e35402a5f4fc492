// A tiled matrix product with the extent of each matrix.
// One load lacks a guard.
// expect: bug bounds
// gpuproof: block=16,16 grid=any,any
// gpuproof: requires m > 0 && n > 0 && k > 0 && m <= 8192 && n <= 8192 && k <= 8192
// gpuproof: extent a[m * k]
// gpuproof: extent b[k * n]
// gpuproof: extent c[m * n]
__global__ void gemm(const float *a, const float *b, float *c, int m, int n, int k) {
  __shared__ float as[16][16], bs[16][16];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
  float sum = 0;
  for (int t = 0; t < (k + 15) / 16; ++t) {
    as[y][x] = row < m && t * 16 + x < k ? a[row * k + t * 16 + x] : 0;
    bs[y][x] = col < n ? b[(t * 16 + y) * n + col] : 0; // expect-here
    __syncthreads();
    for (int j = 0; j < 16; ++j) sum += as[y][j] * bs[j][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}
