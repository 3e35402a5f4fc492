// A tensor that is resized through another handle does not keep the size that it was made with.
// expect: proved
// expect-need: 'out' has at least 256 elements
#include <ATen/ATen.h>
__global__ void fill(float *out) { out[threadIdx.x] = 1; }
void run() {
  at::Tensor x = at::empty({256}), same = x;
  same.resize_({8});
  fill<<<1, 256>>>(x.data_ptr<float>());
}
