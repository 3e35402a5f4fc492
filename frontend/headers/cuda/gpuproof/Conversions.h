// Bit casts, and conversions and arithmetic with a stated rounding mode.
//
// CUDA Math API: "Type Casting Intrinsics" and "Single Precision Intrinsics".
#pragma once

#include "Language.h"

#define __GPUPROOF_BIT_CAST(To, name, From)                                                        \
  __GPUPROOF_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }
__GPUPROOF_BIT_CAST(int, __float_as_int, float)
__GPUPROOF_BIT_CAST(unsigned, __float_as_uint, float)
__GPUPROOF_BIT_CAST(float, __int_as_float, int)
__GPUPROOF_BIT_CAST(float, __uint_as_float, unsigned)
__GPUPROOF_BIT_CAST(long long, __double_as_longlong, double)
__GPUPROOF_BIT_CAST(double, __longlong_as_double, long long)
#undef __GPUPROOF_BIT_CAST

__GPUPROOF_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
__GPUPROOF_DEVICE int __double2loint(double x) { return __double_as_longlong(x); }
__GPUPROOF_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | unsigned(low));
}

// These saturate, where the Math API leaves the result undefined.
// What NaN gives depends on the types and the device.
template <class To> __GPUPROOF_PURE To __gpuproof_convert_nan(double);
#define __GPUPROOF_TO_INTEGER(name, To, lowest, highest)                                           \
  __GPUPROOF_DEVICE To __double2##name##_rz(double x) {                                            \
    return x >= double(highest)  ? highest                                                         \
           : x > double(lowest)  ? (To)x                                                           \
           : x <= double(lowest) ? lowest                                                          \
                                 : __gpuproof_convert_nan<To>(x);                                  \
  }                                                                                                \
  __GPUPROOF_DEVICE To __float2##name##_rz(float x) {                                              \
    return x == x ? __double2##name##_rz(x) : __gpuproof_convert_nan<To>(0);                       \
  }                                                                                                \
  __GPUPROOF_ROUND(name, To, rn, rint)                                                             \
  __GPUPROOF_ROUND(name, To, ru, ceil)                                                             \
  __GPUPROOF_ROUND(name, To, rd, floor)
#define __GPUPROOF_ROUND(name, To, mode, round)                                                    \
  __GPUPROOF_DEVICE To __double2##name##_##mode(double x) {                                        \
    return __double2##name##_rz(__builtin_##round(x));                                             \
  }                                                                                                \
  __GPUPROOF_DEVICE To __float2##name##_##mode(float x) {                                          \
    return __float2##name##_rz(__builtin_##round##f(x));                                           \
  }
__GPUPROOF_TO_INTEGER(int, int, -__INT_MAX__ - 1, __INT_MAX__)
__GPUPROOF_TO_INTEGER(uint, unsigned, 0u, ~0u)
__GPUPROOF_TO_INTEGER(ll, long long, -__LONG_LONG_MAX__ - 1, __LONG_LONG_MAX__)
__GPUPROOF_TO_INTEGER(ull, unsigned long long, 0ull, ~0ull)
#undef __GPUPROOF_ROUND
#undef __GPUPROOF_TO_INTEGER

// Rounding to nearest is what the language does. The directed modes are left opaque.
#define __GPUPROOF_ROUNDED(Result, name, parameters, nearest)                                      \
  __GPUPROOF_DEVICE Result name##_rn parameters { return nearest; }                                \
  __GPUPROOF_PURE decltype(name##_rn) name##_rz, name##_ru, name##_rd;
__GPUPROOF_ROUNDED(float, __int2float, (int x), x)
__GPUPROOF_ROUNDED(float, __uint2float, (unsigned x), x)
__GPUPROOF_ROUNDED(float, __ll2float, (long long x), x)
__GPUPROOF_ROUNDED(float, __ull2float, (unsigned long long x), x)
__GPUPROOF_ROUNDED(float, __double2float, (double x), x)
__GPUPROOF_ROUNDED(double, __ll2double, (long long x), x)
__GPUPROOF_ROUNDED(double, __ull2double, (unsigned long long x), x)
__GPUPROOF_ROUNDED(float, __fadd, (float x, float y), x + y)
__GPUPROOF_ROUNDED(float, __fsub, (float x, float y), x - y)
__GPUPROOF_ROUNDED(float, __fmul, (float x, float y), (x * y))
__GPUPROOF_ROUNDED(float, __fdiv, (float x, float y), x / y)
__GPUPROOF_ROUNDED(float, __frcp, (float x), 1 / x)
__GPUPROOF_ROUNDED(float, __fsqrt, (float x), __builtin_sqrtf(x))
__GPUPROOF_ROUNDED(float, __fmaf, (float x, float y, float z), __builtin_fmaf(x, y, z))
__GPUPROOF_ROUNDED(float, __fmaf_ieee, (float x, float y, float z), __builtin_fmaf(x, y, z))
__GPUPROOF_ROUNDED(double, __dadd, (double x, double y), x + y)
__GPUPROOF_ROUNDED(double, __dsub, (double x, double y), x - y)
__GPUPROOF_ROUNDED(double, __dmul, (double x, double y), (x * y))
__GPUPROOF_ROUNDED(double, __ddiv, (double x, double y), x / y)
__GPUPROOF_ROUNDED(double, __drcp, (double x), 1 / x)
__GPUPROOF_ROUNDED(double, __dsqrt, (double x), __builtin_sqrt(x))
__GPUPROOF_ROUNDED(double, __fma, (double x, double y, double z), __builtin_fma(x, y, z))
#undef __GPUPROOF_ROUNDED

__GPUPROOF_DEVICE double __int2double_rn(int x) { return x; }
__GPUPROOF_DEVICE double __uint2double_rn(unsigned x) { return x; }
__GPUPROOF_PURE float __frsqrt_rn(float);
