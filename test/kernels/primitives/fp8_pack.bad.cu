// The words of four 8-bit floats are only two bytes apart.
// expect: bug race
#include <cuda_fp8.h>

// gpuproof: block=32 grid=1
__global__ void quantise(const __nv_bfloat162 *in, __nv_fp8_e4m3 *out) {
  const __nv_bfloat162 mine = __hmul2_sat(in[threadIdx.x], in[0]);
  const __nv_bfloat162 next = __shfl_down_sync(~0u, mine, 1);
  __nv_fp8x2_e4m3 *pairs = reinterpret_cast<__nv_fp8x2_e4m3 *>(out) + threadIdx.x;
  pairs[0] = __nv_fp8x2_e4m3(mine);
  pairs[1].__x = __nv_fp8x2_e4m3(next).__x & 0xff00 | threadIdx.x;
}
