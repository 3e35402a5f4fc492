// Gradient of a table look-up: each row of the table sums the gradients of the positions that named it.
// Each row gets a block along y, so the device refuses the launch for a table of more than 65535 rows.
// expect: bug launch
// checked: compute-sanitizer 2025.3.1 on an H100: the launch fails
// options: --large-inputs
#include <algorithm>
#include <cstdint>

static __global__ void table_gradient(const float *flow, const int *named, float *table, int width, int rows, int uses) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= width) return;
  for (int64_t r = blockIdx.y; r < rows; r += gridDim.y) {
    float sum = 0;
    for (int64_t u = 0; u < uses; ++u)
      if (named[u] == r) sum += flow[u * width + c];
    table[r * width + c] = sum;
  }
}

void run_table_gradient(const float *flow, const int *named, float *table, int width, int rows, int uses) {
  if (width < 1 || rows < 1) return;
  dim3 grid((width + 255) / 256, rows);
  table_gradient<<<grid, 256>>>(flow, named, table, width, rows, uses);  // expect-here
}
