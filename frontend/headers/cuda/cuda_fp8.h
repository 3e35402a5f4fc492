// 8-bit floats. Their conversions are unknown functions of the bits.
//
// CUDA Math API: "FP8 Intrinsics".
#pragma once

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

// Every narrower float widens to a `double` exactly, and every 8-bit one to a `__half`.
__host__ __GPUPROOF_PURE __nv_fp8_storage_t __nv_cvt_double_to_fp8(double, __nv_saturation_t,
                                                                   __nv_fp8_interpretation_t);
__host__ __GPUPROOF_PURE unsigned short __gpuproof_fp8_to_half(__nv_fp8_storage_t,
                                                               __nv_fp8_interpretation_t);

#define __GPUPROOF_TO_FP8(name, pairName, T, T2, Wide, Wide2)                                      \
  __GPUPROOF_ANYWHERE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(                                 \
      T a, __nv_saturation_t s, __nv_fp8_interpretation_t format) {                                \
    return __nv_cvt_double_to_fp8(float(Wide(a)), s, format);                                      \
  }                                                                                                \
  __GPUPROOF_PAIR_TO_FP8(pairName, T2, Wide2)
#define __GPUPROOF_PAIR_TO_FP8(name, T2, Wide2)                                                    \
  __GPUPROOF_ANYWHERE __nv_fp8x2_storage_t __nv_cvt_##name##_to_fp8x2(                             \
      T2 a, __nv_saturation_t s, __nv_fp8_interpretation_t format) {                               \
    return __nv_cvt_double_to_fp8(Wide2(a).x, s, format) |                                         \
           __nv_cvt_double_to_fp8(Wide2(a).y, s, format) << 8;                                     \
  }
__GPUPROOF_TO_FP8(float, float2, float, float2, float, float2)
__GPUPROOF_TO_FP8(halfraw, halfraw2, __half_raw, __half2_raw, __half, __half2)
__GPUPROOF_TO_FP8(bfloat16raw, bfloat16raw2, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16,
                  __nv_bfloat162)
__GPUPROOF_PAIR_TO_FP8(double2, double2, double2)
#undef __GPUPROOF_PAIR_TO_FP8
#undef __GPUPROOF_TO_FP8

__GPUPROOF_ANYWHERE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t a,
                                                       __nv_fp8_interpretation_t format) {
  return {__gpuproof_fp8_to_half(a, format)};
}
__GPUPROOF_ANYWHERE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t a,
                                                           __nv_fp8_interpretation_t format) {
  return {__gpuproof_fp8_to_half(a, format), __gpuproof_fp8_to_half(a >> 8, format)};
}

template <class T>
using __gpuproof_if_number =
    __gpuproof_if<__is_arithmetic(T) || __is_same(T, __half) || __is_same(T, __nv_bfloat16), int>;

#define __GPUPROOF_FP8(name, format)                                                               \
  struct __nv_fp8_##name {                                                                         \
    __nv_fp8_storage_t __x;                                                                        \
    __nv_fp8_##name() = default;                                                                   \
    template <class T, __gpuproof_if<__is_convertible(T, double), int> = 0>                        \
    explicit __host__ __device__ __nv_fp8_##name(T a)                                              \
        : __x(__nv_cvt_double_to_fp8(a, __NV_SATFINITE, format)) {}                                \
    template <class T, __gpuproof_if_number<T> = 0>                                                \
    explicit __host__ __device__ operator T() const {                                              \
      return T(float(__half(__nv_cvt_fp8_to_halfraw(__x, format))));                               \
    }                                                                                              \
  };                                                                                               \
  struct __nv_fp8x2_##name {                                                                       \
    __nv_fp8x2_storage_t __x;                                                                      \
    __nv_fp8x2_##name() = default;                                                                 \
    template <class T, class = decltype(T().y)>                                                    \
    explicit __host__ __device__ __nv_fp8x2_##name(T a)                                            \
        : __x(__nv_cvt_double2_to_fp8x2({a.x, a.y}, __NV_SATFINITE, format)) {}                    \
    explicit __host__ __device__ operator __half2() const {                                        \
      return __nv_cvt_fp8x2_to_halfraw2(__x, format);                                              \
    }                                                                                              \
    explicit __host__ __device__ operator float2() const {                                         \
      return __half22float2(operator __half2());                                                   \
    }                                                                                              \
  };                                                                                               \
  struct __nv_fp8x4_##name {                                                                       \
    __nv_fp8x4_storage_t __x;                                                                      \
    __nv_fp8x4_##name() = default;                                                                 \
    template <class T>                                                                             \
    explicit __host__ __device__ __nv_fp8x4_##name(T low, T high)                                  \
        : __x(__nv_fp8x2_##name(low).__x | unsigned(__nv_fp8x2_##name(high).__x) << 16) {}         \
    template <class T, class = decltype(T().w)>                                                    \
    explicit __host__ __device__ __nv_fp8x4_##name(T a)                                            \
        : __nv_fp8x4_##name(double2{a.x, a.y}, double2{a.z, a.w}) {}                               \
    explicit __host__ __device__ operator float4() const {                                         \
      const __half2 low = __nv_cvt_fp8x2_to_halfraw2(__x, format),                                 \
                    high = __nv_cvt_fp8x2_to_halfraw2(__x >> 16, format);                          \
      return {low.x, low.y, high.x, high.y};                                                       \
    }                                                                                              \
  };
__GPUPROOF_FP8(e4m3, __NV_E4M3)
__GPUPROOF_FP8(e5m2, __NV_E5M2)
#undef __GPUPROOF_FP8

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
