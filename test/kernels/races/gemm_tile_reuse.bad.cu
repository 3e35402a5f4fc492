// Tiled matrix product, c = a * b, with ragged edges.
// Nothing separates the reads of one depth step from the stores of the next, so a
// fast thread replaces a tile that a slow one is still multiplying.
// expect: bug race
// checked: compute-sanitizer racecheck reports it
constexpr int TILE = 16;

// gpuproof: block=16,16 grid=any,any
// gpuproof: requires m > 0 && m <= 8192 && n > 0 && n <= 8192 && depth > 0 && depth <= 8192
// gpuproof: requires gridDim.x == (n + TILE - 1) / TILE && gridDim.y == (m + TILE - 1) / TILE
// gpuproof: extent a[m * depth]
// gpuproof: extent b[depth * n]
// gpuproof: extent c[m * n]
__global__ void project(const float *a, const float *b, float *c, int m, int n, int depth) {
  __shared__ float left[TILE][TILE];
  __shared__ float right[TILE][TILE];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * TILE + ty;
  const int col = blockIdx.x * TILE + tx;
  float dot = 0.0f;
  for (int k0 = 0; k0 < depth; k0 += TILE) {
    left[ty][tx] = row < m && k0 + tx < depth ? a[row * depth + k0 + tx] : 0.0f;  // expect-here
    right[ty][tx] = col < n && k0 + ty < depth ? b[(k0 + ty) * n + col] : 0.0f;
    __syncthreads();
    for (int k = 0; k < TILE; ++k)
      dot += left[ty][k] * right[k][tx];  // expect-here
  }
  if (row < m && col < n)
    c[row * n + col] = dot;
}
