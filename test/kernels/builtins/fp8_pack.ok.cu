// Each thread stores four 8-bit floats.
// expect: proved
#include <cuda_fp8.h>

// gpuproof: block=32 grid=1
// gpuproof: extent out[32 * 4]
__global__ void quantise(const __nv_bfloat162 *in, __nv_fp8_e4m3 *out) {
  const __nv_bfloat162 mine = __hmul2_sat(in[threadIdx.x], in[0]);
  const __nv_bfloat162 next = __shfl_down_sync(~0u, mine, 1);
  reinterpret_cast<__nv_fp8x4_e4m3 *>(out)[threadIdx.x] = __nv_fp8x4_e4m3(mine, next);
}
