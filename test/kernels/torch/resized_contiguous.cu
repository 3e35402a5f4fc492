// `contiguous` gives the tensor itself, so its size is no longer that which it was made with.
// expect: conditional
// expect-condition: requires blockDim.x <= 8
#include <ATen/ATen.h>
__global__ void stage() {
  __shared__ int tile[8];
  tile[threadIdx.x] = 1;
}
void run() {
  at::Tensor x = at::empty({8});
  x.contiguous().resize_({64});
  stage<<<1, x.size(0)>>>();
}
