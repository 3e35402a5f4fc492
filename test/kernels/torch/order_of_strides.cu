// The tensor's axes say which stride is the outer one, whichever index goes with which.
// expect: conditional
// expect-condition: requires column_stride >= 1
// expect-condition: requires row_stride >= 64 * column_stride
#include <torch/extension.h>
__global__ void fill(float *out, int row_stride, int column_stride) {
  out[threadIdx.x * row_stride + blockIdx.x * column_stride] = threadIdx.x + blockIdx.x;
}
void filled(torch::Tensor x) { fill<<<64, 32>>>(x.data_ptr<float>(), x.stride(0), x.stride(1)); }
