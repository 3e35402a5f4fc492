// The address that was taken before the check and the one taken after it are the same.
// expect: bug race
#include <ATen/ATen.h>
__global__ void shift(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x + 1]; } // expect-here
void run(at::Tensor x) {
  void *early = x.data_ptr();
  TORCH_CHECK(x.dim() == 1 && x.size(0) == 65);
  shift<<<1, 64>>>((float *)early, x.data_ptr<float>());
}
