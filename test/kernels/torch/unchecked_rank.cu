// The count follows from the sizes in a way that is not known, so no run with another is a bug.
// expect: proved
// expect-need: 'scales' has at least
#include <ATen/ATen.h>
__global__ void scale(float *out, const float *scales, int n, int columns) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n)
    out[i] *= scales[i / columns];
}
void run(at::Tensor x) {
  auto scales = at::ones({x.size(0)}, x.options());
  TORCH_CHECK(x.size(1) > 0);
  scale<<<(x.numel() + 255) / 256, 256>>>(x.data_ptr<float>(), scales.data_ptr<float>(), x.numel(), x.size(1));
}
