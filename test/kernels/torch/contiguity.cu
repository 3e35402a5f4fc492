// Nothing checks that the input is contiguous. The output is, since it is new.
// expect: proved
// expect-need: the kernel is given no strides, so check TORCH_CHECK(x.is_contiguous())
#include <torch/extension.h>
__global__ void copy(const float *in, float *out, int64_t n) {
  int64_t i = blockIdx.x * 256L + threadIdx.x;
  if (i < n)
    out[i] = in[i];
}
torch::Tensor copied(torch::Tensor x) {
  auto y = torch::empty({x.numel()}, x.options());
  copy<<<(x.numel() + 255) / 256, 256>>>(x.data_ptr<float>(), y.data_ptr<float>(), x.numel());
  return y;
}
