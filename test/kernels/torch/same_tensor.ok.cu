// A clone shares nothing.
// expect: proved
#include <ATen/ATen.h>
__global__ void shift(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x + 1]; }
void run(at::Tensor x) {
  TORCH_CHECK(x.dim() == 1 && x.size(0) == 65);
  shift<<<1, 64>>>(x.clone().data_ptr<float>(), x.data_ptr<float>());
}
