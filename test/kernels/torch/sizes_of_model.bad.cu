// The result has the sizes of an input whose rows are too short.
// expect: bug bounds
#include <torch/extension.h>
__global__ void fill(float *out) { out[blockIdx.x * 64L + threadIdx.x] = 1; } // expect-here
void run(const at::Tensor &x, int rows) {
  TORCH_CHECK(rows <= 1000 && x.sizes() == at::IntArrayRef({rows, 63}));
  fill<<<rows, 64>>>(at::zeros_like(x).data_ptr<float>());
}
