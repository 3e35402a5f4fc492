// expect: unknown
// expect-message: 'native'
#include <ATen/native/cuda/MemoryAccess.cuh>
__global__ void load(float *out) { // expect-here
  out[threadIdx.x] = at::native::memory::load_vector<4>(out, threadIdx.x).val[0];
}
