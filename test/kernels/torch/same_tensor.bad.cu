// The kernel is given the tensor and its contiguous form, which may be the same.
// expect: bug race
#include <ATen/ATen.h>
__global__ void shift(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x + 1]; } // expect-here
void run(at::Tensor x) {
  TORCH_CHECK(x.dim() == 1 && x.size(0) == 65);
  shift<<<1, 64>>>(x.contiguous().data_ptr<float>(), x.data_ptr<float>());
}
