// A view infers its rows.
// expect: proved
#include <torch/extension.h>
__global__ void fill(float *out) { out[blockIdx.x * 64L + threadIdx.x] = 1; }
void run() {
  auto rows = torch::zeros({10, 64}).view({-1, 64});
  fill<<<rows.size(0), 64>>>(rows.data_ptr<float>());
}
