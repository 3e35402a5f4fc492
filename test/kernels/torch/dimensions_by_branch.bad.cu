// One of two ranks has too few elements.
// expect: bug bounds
#include <torch/extension.h>
__global__ void fill(float *out) { out[blockIdx.x * 64L + threadIdx.x] = 1; } // expect-here
void run(const at::Tensor &x) {
  auto y = at::empty_like(x);
  if (x.sizes() == at::IntArrayRef({2, 64}))
    fill<<<2, 64>>>(y.data_ptr<float>());
  else if (x.sizes() == at::IntArrayRef({2, 64, 3}))
    fill<<<7, 64>>>(y.data_ptr<float>());
}
