// Each rank has a size of its own.
// expect: proved
#include <torch/extension.h>
__global__ void fill(float *out) { out[blockIdx.x * 64L + threadIdx.x] = 1; }
void run(const at::Tensor &x) {
  auto y = at::empty_like(x);
  if (x.sizes() == at::IntArrayRef({2, 64}))
    fill<<<2, 64>>>(y.data_ptr<float>());
  else if (x.sizes() == at::IntArrayRef({2, 64, 3}))
    fill<<<6, 64>>>(y.data_ptr<float>());
}
