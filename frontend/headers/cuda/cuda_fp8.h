// 8-bit floats.
//
// CUDA Math API: "FP8 Intrinsics".
#pragma once

#include "gpuproof/NarrowFloat.h"

#define __CUDA_FP8_TYPES_EXIST__
#define __CUDA_FP8_H__

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

__GPUPROOF_NARROW_CONVERSIONS(8, 8, (__nv_saturation_t s, __nv_fp8_interpretation_t format), s,
                              format)
__GPUPROOF_NARROW_TYPES(8, e4m3, __NV_E4M3, __NV_SATFINITE, __NV_E4M3)
__GPUPROOF_NARROW_TYPES(8, e5m2, __NV_E5M2, __NV_SATFINITE, __NV_E5M2)

// A power of two, as the scale of a block of narrow floats.
__host__ __GPUPROOF_PURE __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double, __nv_saturation_t,
                                                                    cudaRoundMode);
__host__ __GPUPROOF_PURE unsigned short __gpuproof_e8m0_to_bfloat16(__nv_fp8_storage_t);

#define __GPUPROOF_TO_E8M0(name, T, Wide)                                                          \
  __GPUPROOF_ANYWHERE __nv_fp8_storage_t __nv_cvt_##name##_to_e8m0(T a, __nv_saturation_t s,       \
                                                                   cudaRoundMode mode) {           \
    return __nv_cvt_double_to_e8m0(float(Wide(a)), s, mode);                                       \
  }
#define __GPUPROOF_PAIR_TO_E8M0(name, T2, Wide2)                                                   \
  __GPUPROOF_ANYWHERE __nv_fp8x2_storage_t __nv_cvt_##name##_to_e8m0x2(T2 a, __nv_saturation_t s,  \
                                                                       cudaRoundMode mode) {       \
    return __nv_cvt_double_to_e8m0(Wide2(a).x, s, mode) |                                          \
           __nv_cvt_double_to_e8m0(Wide2(a).y, s, mode) << 8;                                      \
  }
__GPUPROOF_TO_E8M0(float, float, float)
__GPUPROOF_TO_E8M0(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat16)
__GPUPROOF_PAIR_TO_E8M0(float2, float2, float2)
__GPUPROOF_PAIR_TO_E8M0(double2, double2, double2)
__GPUPROOF_PAIR_TO_E8M0(bfloat162raw, __nv_bfloat162_raw, __nv_bfloat162)
#undef __GPUPROOF_PAIR_TO_E8M0
#undef __GPUPROOF_TO_E8M0

__GPUPROOF_ANYWHERE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t a) {
  return {__gpuproof_e8m0_to_bfloat16(a)};
}
__GPUPROOF_ANYWHERE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t a) {
  return {__gpuproof_e8m0_to_bfloat16(a), __gpuproof_e8m0_to_bfloat16(a >> 8)};
}

struct __nv_fp8_e8m0 {
  __nv_fp8_storage_t __x;
  __nv_fp8_e8m0() = default;
  template <class T, __gpuproof_if<__is_convertible(T, double), int> = 0>
  explicit __host__ __device__ __nv_fp8_e8m0(T a)
      : __x(__nv_cvt_double_to_e8m0(a, __NV_SATFINITE, cudaRoundPosInf)) {}
  template <class T, __gpuproof_if_number<T> = 0> explicit __host__ __device__ operator T() const {
    return T(float(__nv_bfloat16(__nv_cvt_e8m0_to_bf16raw(__x))));
  }
};
