// libcu++'s spelling of a load with a hint.
// expect: proved
// gpuproof: block=32 grid=1
#include <cuda/ptx>
namespace ptx = cuda::ptx;
__global__ void reload(int *data, int *out) {
  ptx::st(ptx::space_global, data + threadIdx.x, ptx::shl(1, threadIdx.x));
  out[threadIdx.x] = ptx::ld_L1_no_allocate_L2_128B(ptx::space_global, data + threadIdx.x);
}
