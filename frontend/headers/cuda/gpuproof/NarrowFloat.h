// What the floats of 8, 6 and 4 bits share. Their conversions are unknown functions of the bits.
#pragma once

#include "../cuda_bf16.h"

template <class T>
using __gpuproof_if_number =
    __gpuproof_if<__is_arithmetic(T) || __is_same(T, __half) || __is_same(T, __nv_bfloat16), int>;

// `n` is the number of bits, and `room` how many each takes in a pair. The conversions to it end
// with `parameters`, which the variable arguments name.
#define __GPUPROOF_NARROWING(n, room, name, pairName, T, T2, Wide, Wide2, parameters, ...)         \
  __GPUPROOF_ANYWHERE __nv_fp##n##_storage_t __nv_cvt_##name##_to_fp##n(                           \
      T a, __GPUPROOF_LIST parameters) {                                                           \
    return __gpuproof_to_fp##n(Wide(a), __VA_ARGS__) & ((1 << n) - 1);                             \
  }                                                                                                \
  __GPUPROOF_ANYWHERE __nv_fp##n##x2_storage_t __nv_cvt_##pairName##_to_fp##n##x2(                 \
      T2 a, __GPUPROOF_LIST parameters) {                                                          \
    return __nv_cvt_double_to_fp##n(Wide2(a).x, __VA_ARGS__) |                                     \
           __nv_cvt_double_to_fp##n(Wide2(a).y, __VA_ARGS__) << room;                              \
  }

// Every narrower float widens to a `double` exactly, and each of these to a `__half`.
#define __GPUPROOF_NARROW_CONVERSIONS(n, room, ...)                                                \
  __host__ __GPUPROOF_PURE unsigned char __gpuproof_to_fp##n(double, int, int);                    \
  __host__ __GPUPROOF_PURE unsigned short __gpuproof_fp##n##_to_half(unsigned char, int);          \
  __GPUPROOF_NARROWING(n, room, double, double2, double, double2, double, double2, __VA_ARGS__)    \
  __GPUPROOF_NARROWING(n, room, float, float2, float, float2, float, float2, __VA_ARGS__)          \
  __GPUPROOF_NARROWING(n, room, halfraw, halfraw2, __half_raw, __half2_raw, __half, __half2,       \
                       __VA_ARGS__)                                                                \
  __GPUPROOF_NARROWING(n, room, bfloat16raw, bfloat16raw2, __nv_bfloat16_raw, __nv_bfloat162_raw,  \
                       __nv_bfloat16, __nv_bfloat162, __VA_ARGS__)                                 \
  __GPUPROOF_ANYWHERE __half_raw __nv_cvt_fp##n##_to_halfraw(                                      \
      __nv_fp##n##_storage_t a, __nv_fp##n##_interpretation_t format) {                            \
    return {__gpuproof_fp##n##_to_half(a & ((1 << n) - 1), format)};                               \
  }                                                                                                \
  __GPUPROOF_ANYWHERE __half2_raw __nv_cvt_fp##n##x2_to_halfraw2(                                  \
      __nv_fp##n##x2_storage_t a, __nv_fp##n##_interpretation_t format) {                          \
    return {__nv_cvt_fp##n##_to_halfraw(a, format).x,                                              \
            __nv_cvt_fp##n##_to_halfraw(a >> room, format).x};                                     \
  }

// One float, two and four. The variable arguments are those of a conversion to it.
#define __GPUPROOF_NARROW_TYPES(n, name, format, ...)                                              \
  struct __nv_fp##n##_##name {                                                                     \
    __nv_fp##n##_storage_t __x;                                                                    \
    __nv_fp##n##_##name() = default;                                                               \
    template <class T, __gpuproof_if<__is_convertible(T, double), int> = 0>                        \
    explicit __host__ __device__ __nv_fp##n##_##name(T a)                                          \
        : __x(__nv_cvt_double_to_fp##n(a, __VA_ARGS__)) {}                                         \
    template <class T, __gpuproof_if_number<T> = 0>                                                \
    explicit __host__ __device__ operator T() const {                                              \
      return T(float(__half(__nv_cvt_fp##n##_to_halfraw(__x, format))));                           \
    }                                                                                              \
  };                                                                                               \
  struct __nv_fp##n##x2_##name {                                                                   \
    __nv_fp##n##x2_storage_t __x;                                                                  \
    __nv_fp##n##x2_##name() = default;                                                             \
    template <class T, class = decltype(T().y)>                                                    \
    explicit __host__ __device__ __nv_fp##n##x2_##name(T a)                                        \
        : __x(__nv_cvt_double2_to_fp##n##x2({a.x, a.y}, __VA_ARGS__)) {}                           \
    explicit __host__ __device__ operator __half2() const {                                        \
      return __nv_cvt_fp##n##x2_to_halfraw2(__x, format);                                          \
    }                                                                                              \
    explicit __host__ __device__ operator float2() const {                                         \
      return __half22float2(operator __half2());                                                   \
    }                                                                                              \
  };                                                                                               \
  struct __nv_fp##n##x4_##name {                                                                   \
    __nv_fp##n##x4_storage_t __x;                                                                  \
    __nv_fp##n##x4_##name() = default;                                                             \
    template <class T>                                                                             \
    explicit __host__ __device__ __nv_fp##n##x4_##name(T low, T high)                              \
        : __x(__nv_fp##n##x2_##name(low).__x | unsigned(__nv_fp##n##x2_##name(high).__x)           \
                                                   << 4 * sizeof(__x)) {}                          \
    template <class T, class = decltype(T().w)>                                                    \
    explicit __host__ __device__ __nv_fp##n##x4_##name(T a)                                        \
        : __nv_fp##n##x4_##name(double2{a.x, a.y}, double2{a.z, a.w}) {}                           \
    explicit __host__ __device__ operator float4() const {                                         \
      const __half2 low = __nv_cvt_fp##n##x2_to_halfraw2(__x, format),                             \
                    high = __nv_cvt_fp##n##x2_to_halfraw2(__x >> 4 * sizeof(__x), format);         \
      return {low.x, low.y, high.x, high.y};                                                       \
    }                                                                                              \
  };
