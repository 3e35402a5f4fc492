// The assertion says how far the indices of the table go.
// expect: conditional
// expect-condition: values 0 <= rows < height
#include <cassert>
// gpuproof: block=64 grid=1
__global__ void gather(const float *in, const int *rows, float *out, int height) {
  int row = rows[threadIdx.x];
  assert(row < height);
  out[threadIdx.x] = in[row];
}
