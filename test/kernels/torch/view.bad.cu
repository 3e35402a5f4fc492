// The view has twice as many rows of half the length.
// expect: bug bounds
#include <torch/extension.h>
__global__ void fill(float *out) { out[blockIdx.x * 64L + threadIdx.x] = 1; } // expect-here
void run() {
  auto rows = torch::zeros({10, 64}).view({-1, 32});
  fill<<<rows.size(0), 64>>>(rows.data_ptr<float>());
}
