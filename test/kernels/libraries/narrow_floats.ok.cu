// A 4-bit float indexes a table of 16, and halves may be volatile.
// expect: proved
#include <cuda_fp4.h>

// gpuproof: block=32 grid=1
__global__ void quantise(const float4 *in, volatile half *out, half2 *pairs) {
  const float table[16] = {0, 0.5f};
  const float4 value = float4(__nv_fp4x4_e2m1(in[threadIdx.x]));
  const half old = out[threadIdx.x];
  out[threadIdx.x] = old + half(table[__nv_fp4_e2m1(value.x).__x] * float(__nv_fp8_e8m0(value.y)));
  if (pairs[threadIdx.x] < half2(old, old))
    ++pairs[threadIdx.x];
}
