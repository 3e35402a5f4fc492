// Rows past the end are computed from garbage, and one of them is stored.
// expect: bug uninitialised
// gpuproof: block=16,16 grid=8
// gpuproof: requires m >= 1 && m <= 4096 && k >= 0 && k <= 64
__global__ void dropped_rows(const float *a, float *out, int m, int k) {
  __shared__ float tile[16][16];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.x * 64 + y;
  float sum[4] = {};
  for (int step = 0; step < k; ++step)
    for (int part = 0; part < 4; ++part) {
      if (row + 16 * part < m) tile[y][x] = a[((row + 16 * part) * k + step) * 16 + x];
      __syncthreads();
      for (int j = 0; j < 16; ++j) sum[part] += tile[y][j]; // expect-here
      __syncthreads();
    }
  for (int part = 0; part < 4; ++part)
    if (row + 16 * part <= m) out[(row + 16 * part) * 16 + x] = sum[part]; // expect-here
}
