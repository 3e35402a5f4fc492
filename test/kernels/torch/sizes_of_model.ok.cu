// The check on the sizes of an input holds for a tensor like it.
// expect: proved
#include <torch/extension.h>
__global__ void fill(float *out) { out[blockIdx.x * 64L + threadIdx.x] = 1; }
void run(const at::Tensor &x, int rows) {
  TORCH_CHECK(rows <= 1000 && x.sizes() == at::IntArrayRef({rows, 64}));
  fill<<<rows, 64>>>(at::zeros_like(x).data_ptr<float>());
}
