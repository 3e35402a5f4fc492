// What the two 16-bit float types share. `T` is the type, which converts to and from `float`, and
// `T2` a pair of them.
//
// A `float` has more than twice their precision, so a sum, product or quotient that is computed as
// a `float` and then narrowed is correctly rounded.
//
// CUDA Math API: "Half Precision Intrinsics".
#pragma once

#include "Math.h"
#include "VectorTypes.h"

// An operator that gives way to the program's own, as under `__CUDA_NO_HALF_OPERATORS__`.
#define __GPUPROOF_YIELDING template <class = void> __GPUPROOF_ANYWHERE

// Copies to and from a volatile `T`. As templates, they leave the type trivial.
#define __GPUPROOF_VOLATILE_COPIES(T)                                                              \
  template <class U, __gpuproof_if<__is_same(U, T), int> = 0>                                      \
  __host__ __device__ T(const volatile U &other) : __x(other.__x) {}                               \
  template <class = void> __host__ __device__ void operator=(T other) volatile { __x = other.__x; }

template <class T> __device__ T __gpuproof_saturated(T a) { return fminf(fmaxf(a, 0), 1); }

// Approximate functions: an opaque function of the operand's bits, for each name and type.
#define __GPUPROOF_SHORT_MATH(T, T2, name)                                                         \
  __GPUPROOF_PURE unsigned short __gpuproof##T##_##name(unsigned short);                           \
  __GPUPROOF_DEVICE T h##name(T a) { return T##_raw{__gpuproof##T##_##name(a.__x)}; }              \
  __GPUPROOF_DEVICE T2 h2##name(T2 a) { return {h##name(a.x), h##name(a.y)}; }

#define __GPUPROOF_SHORT_ROUNDING(T, T2, name)                                                     \
  __GPUPROOF_DEVICE T h##name(T a) { return name##f(a); }                                          \
  __GPUPROOF_DEVICE T2 h2##name(T2 a) { return {h##name(a.x), h##name(a.y)}; }

#define __GPUPROOF_SHORT_ARITHMETIC(T, T2, name, op)                                               \
  __GPUPROOF_ANYWHERE T name(T a, T b) { return float(a) op float(b); }                            \
  __GPUPROOF_ANYWHERE T2 name##2(T2 a, T2 b) { return {name(a.x, b.x), name(a.y, b.y)}; }          \
  __GPUPROOF_ANYWHERE T name##_rn(T a, T b) { return name(a, b); }                                 \
  __GPUPROOF_ANYWHERE T2 name##2_rn(T2 a, T2 b) { return name##2(a, b); }                          \
  __GPUPROOF_DEVICE T name##_sat(T a, T b) { return __gpuproof_saturated(name(a, b)); }            \
  __GPUPROOF_DEVICE T2 name##2_sat(T2 a, T2 b) {                                                   \
    return {name##_sat(a.x, b.x), name##_sat(a.y, b.y)};                                           \
  }                                                                                                \
  __GPUPROOF_YIELDING T operator op(T a, T b) { return name(a, b); }                               \
  __GPUPROOF_YIELDING T2 operator op(T2 a, T2 b) { return name##2(a, b); }                         \
  __GPUPROOF_YIELDING T &operator op## = (T & a, T b) { return a = name(a, b); }                   \
  __GPUPROOF_YIELDING T2 &operator op## = (T2 & a, T2 b) { return a = name##2(a, b); }

// The intrinsics are all false on a NaN, `__hne` too, but for those that end in `u`.
#define __GPUPROOF_SHORT_COMPARISON(T, T2, name, op)                                               \
  __GPUPROOF_YIELDING bool operator op(T a, T b) { return float(a) op float(b); }                  \
  __GPUPROOF_SHORT_TEST(T, T2, name, (a op b) & !__builtin_isunordered(float(a), float(b)))        \
  __GPUPROOF_SHORT_TEST(T, T2, name##u, (a op b) | __builtin_isunordered(float(a), float(b)))
#define __GPUPROOF_SHORT_TEST(T, T2, name, holds)                                                  \
  __GPUPROOF_ANYWHERE bool __h##name(T a, T b) { return holds; }                                   \
  __GPUPROOF_ANYWHERE T2 __h##name##2(T2 a, T2 b) {                                                \
    return {float(__h##name(a.x, b.x)), float(__h##name(a.y, b.y))};                               \
  }                                                                                                \
  __GPUPROOF_ANYWHERE unsigned __h##name##2_mask(T2 a, T2 b) {                                     \
    return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u;                      \
  }                                                                                                \
  __GPUPROOF_ANYWHERE bool __hb##name##2(T2 a, T2 b) {                                             \
    return __h##name(a.x, b.x) & __h##name(a.y, b.y);                                              \
  }

#define __GPUPROOF_SHORT_TO_INTEGER(T, name, mode)                                                 \
  __GPUPROOF_DEVICE int __##name##2int_##mode(T a) { return __float2int_##mode(a); }               \
  __GPUPROOF_DEVICE unsigned __##name##2uint_##mode(T a) { return __float2uint_##mode(a); }        \
  __GPUPROOF_DEVICE long long __##name##2ll_##mode(T a) { return __float2ll_##mode(a); }           \
  __GPUPROOF_DEVICE unsigned long long __##name##2ull_##mode(T a) {                                \
    return __float2ull_##mode(a);                                                                  \
  }                                                                                                \
  __GPUPROOF_DEVICE short __##name##2short_##mode(T a) {                                           \
    return __builtin_elementwise_min(__builtin_elementwise_max(__float2int_##mode(a), -32768),     \
                                     32767);                                                       \
  }                                                                                                \
  __GPUPROOF_DEVICE unsigned short __##name##2ushort_##mode(T a) {                                 \
    return __builtin_elementwise_min(__float2uint_##mode(a), 65535u);                              \
  }

#define __GPUPROOF_SHORT_STEPS(T, ...)                                                             \
  __GPUPROOF_YIELDING T operator+(T a) { return a; }                                               \
  __GPUPROOF_YIELDING T &operator++(T &a) { return a += T(__VA_ARGS__); }                          \
  __GPUPROOF_YIELDING T &operator--(T &a) { return a -= T(__VA_ARGS__); }                          \
  __GPUPROOF_YIELDING T operator++(T &a, int) {                                                    \
    const T old = a;                                                                               \
    return ++a, old;                                                                               \
  }                                                                                                \
  __GPUPROOF_YIELDING T operator--(T &a, int) {                                                    \
    const T old = a;                                                                               \
    return --a, old;                                                                               \
  }

// The directed roundings are left opaque.
#define __GPUPROOF_SHORT_FROM(T, name, From, from)                                                 \
  __GPUPROOF_ANYWHERE T __##from##2##name##_rn(From a) { return a; }                               \
  __GPUPROOF_PURE unsigned short __gpuproof##T##_round(From, char mode);                           \
  __GPUPROOF_DEVICE T __##from##2##name##_rz(From a) {                                             \
    return T##_raw{__gpuproof##T##_round(a, 'z')};                                                 \
  }                                                                                                \
  __GPUPROOF_DEVICE T __##from##2##name##_ru(From a) {                                             \
    return T##_raw{__gpuproof##T##_round(a, 'u')};                                                 \
  }                                                                                                \
  __GPUPROOF_DEVICE T __##from##2##name##_rd(From a) {                                             \
    return T##_raw{__gpuproof##T##_round(a, 'd')};                                                 \
  }

// `name` is what the conversion functions call the type.
#define __GPUPROOF_SHORT_FLOAT(T, T2, name)                                                        \
  struct __align__(4) T2##_raw {                                                                   \
    unsigned short x, y;                                                                           \
  };                                                                                               \
  struct __align__(4) T2 {                                                                         \
    T x, y;                                                                                        \
    T2() = default;                                                                                \
    __host__ __device__ T2(T2##_raw raw) : x(T##_raw{raw.x}), y(T##_raw{raw.y}) {}                 \
    __host__ __device__ operator T2##_raw() const { return {x.__x, y.__x}; }                       \
    __host__ __device__ T2(T x, T y) : x(x), y(y) {}                                               \
  };                                                                                               \
  __GPUPROOF_ANYWHERE T2 make_##name##2(T low, T high) { return {low, high}; }                     \
  __GPUPROOF_ANYWHERE T __float2##name(float a) { return a; }                                      \
  __GPUPROOF_ANYWHERE T __double2##name(double a) { return a; }                                    \
  __GPUPROOF_ANYWHERE float __##name##2float(T a) { return a; }                                    \
  __GPUPROOF_ANYWHERE T2 __float2##name##2_rn(float a) { return {a, a}; }                          \
  __GPUPROOF_ANYWHERE T2 __floats2##name##2_rn(float low, float high) { return {low, high}; }      \
  __GPUPROOF_ANYWHERE T2 __float22##name##2_rn(float2 a) { return {a.x, a.y}; }                    \
  __GPUPROOF_ANYWHERE float2 __##name##22float2(T2 a) { return {a.x, a.y}; }                       \
  __GPUPROOF_ANYWHERE T2 __##name##2##name##2(T a) { return {a, a}; }                              \
  __GPUPROOF_ANYWHERE T2 __halves2##name##2(T low, T high) { return {low, high}; }                 \
  __GPUPROOF_ANYWHERE T __low2##name(T2 a) { return a.x; }                                         \
  __GPUPROOF_ANYWHERE T __high2##name(T2 a) { return a.y; }                                        \
  __GPUPROOF_ANYWHERE T2 __low2##name##2(T2 a) { return {a.x, a.x}; }                              \
  __GPUPROOF_ANYWHERE T2 __high2##name##2(T2 a) { return {a.y, a.y}; }                             \
  __GPUPROOF_ANYWHERE T2 __lows2##name##2(T2 a, T2 b) { return {a.x, b.x}; }                       \
  __GPUPROOF_ANYWHERE T2 __highs2##name##2(T2 a, T2 b) { return {a.y, b.y}; }                      \
  __GPUPROOF_ANYWHERE T2 __lowhigh2highlow(T2 a) { return {a.y, a.x}; }                            \
  __GPUPROOF_ANYWHERE float __low2float(T2 a) { return a.x; }                                      \
  __GPUPROOF_ANYWHERE float __high2float(T2 a) { return a.y; }                                     \
  __GPUPROOF_ANYWHERE short __##name##_as_short(T a) { return a.__x; }                             \
  __GPUPROOF_ANYWHERE unsigned short __##name##_as_ushort(T a) { return a.__x; }                   \
  __GPUPROOF_ANYWHERE T __ushort_as_##name(unsigned short bits) { return T##_raw{bits}; }          \
  __GPUPROOF_ANYWHERE T __short_as_##name(short bits) { return __ushort_as_##name(bits); }         \
  __GPUPROOF_SHORT_FROM(T, name, float, float)                                                     \
  __GPUPROOF_SHORT_FROM(T, name, short, short)                                                     \
  __GPUPROOF_SHORT_FROM(T, name, unsigned short, ushort)                                           \
  __GPUPROOF_SHORT_FROM(T, name, int, int)                                                         \
  __GPUPROOF_SHORT_FROM(T, name, unsigned, uint)                                                   \
  __GPUPROOF_SHORT_FROM(T, name, long long, ll)                                                    \
  __GPUPROOF_SHORT_FROM(T, name, unsigned long long, ull)                                          \
  __GPUPROOF_SHORT_TO_INTEGER(T, name, rn)                                                         \
  __GPUPROOF_SHORT_TO_INTEGER(T, name, rz)                                                         \
  __GPUPROOF_SHORT_TO_INTEGER(T, name, ru)                                                         \
  __GPUPROOF_SHORT_TO_INTEGER(T, name, rd)                                                         \
  __GPUPROOF_DEVICE signed char __##name##2char_rz(T a) {                                          \
    return max(-128, min(__float2int_rz(a), 127));                                                 \
  }                                                                                                \
  __GPUPROOF_DEVICE unsigned char __##name##2uchar_rz(T a) {                                       \
    return min(__float2uint_rz(a), 255u);                                                          \
  }                                                                                                \
  __GPUPROOF_SHORT_ARITHMETIC(T, T2, __hadd, +)                                                    \
  __GPUPROOF_SHORT_ARITHMETIC(T, T2, __hsub, -)                                                    \
  __GPUPROOF_SHORT_ARITHMETIC(T, T2, __hmul, *)                                                    \
  __GPUPROOF_SHORT_ARITHMETIC(T, T2, __hdiv, /)                                                    \
  __GPUPROOF_SHORT_COMPARISON(T, T2, eq, ==)                                                       \
  __GPUPROOF_SHORT_COMPARISON(T, T2, ne, !=)                                                       \
  __GPUPROOF_SHORT_COMPARISON(T, T2, lt, <)                                                        \
  __GPUPROOF_SHORT_COMPARISON(T, T2, le, <=)                                                       \
  __GPUPROOF_SHORT_COMPARISON(T, T2, gt, >)                                                        \
  __GPUPROOF_SHORT_COMPARISON(T, T2, ge, >=)                                                       \
  __GPUPROOF_ANYWHERE T2 __h2div(T2 a, T2 b) { return a / b; }                                     \
  __GPUPROOF_ANYWHERE T __hneg(T a) { return -float(a); }                                          \
  __GPUPROOF_ANYWHERE T2 __hneg2(T2 a) { return {__hneg(a.x), __hneg(a.y)}; }                      \
  __GPUPROOF_YIELDING T operator-(T a) { return __hneg(a); }                                       \
  __GPUPROOF_YIELDING T2 operator-(T2 a) { return __hneg2(a); }                                    \
  __GPUPROOF_ANYWHERE T __habs(T a) { return fabsf(a); }                                           \
  __GPUPROOF_ANYWHERE T2 __habs2(T2 a) { return {__habs(a.x), __habs(a.y)}; }                      \
  __GPUPROOF_ANYWHERE T __hmin(T a, T b) { return fminf(a, b); }                                   \
  __GPUPROOF_ANYWHERE T2 __hmin2(T2 a, T2 b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }      \
  __GPUPROOF_ANYWHERE T __hmax(T a, T b) { return fmaxf(a, b); }                                   \
  __GPUPROOF_ANYWHERE T2 __hmax2(T2 a, T2 b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }      \
  __GPUPROOF_ANYWHERE bool __hisnan(T a) { return a != a; }                                        \
  __GPUPROOF_ANYWHERE T2 __hisnan2(T2 a) { return {__hisnan(a.x), __hisnan(a.y)}; }                \
  __GPUPROOF_ANYWHERE T __hmin_nan(T a, T b) { return a != a ? a : b != b ? b : __hmin(a, b); }    \
  __GPUPROOF_ANYWHERE T __hmax_nan(T a, T b) { return a != a ? a : b != b ? b : __hmax(a, b); }    \
  __GPUPROOF_ANYWHERE T2 __hmin2_nan(T2 a, T2 b) {                                                 \
    return {__hmin_nan(a.x, b.x), __hmin_nan(a.y, b.y)};                                           \
  }                                                                                                \
  __GPUPROOF_ANYWHERE T2 __hmax2_nan(T2 a, T2 b) {                                                 \
    return {__hmax_nan(a.x, b.x), __hmax_nan(a.y, b.y)};                                           \
  }                                                                                                \
  __GPUPROOF_YIELDING bool operator==(T2 a, T2 b) { return __hbeq2(a, b); }                        \
  __GPUPROOF_YIELDING bool operator!=(T2 a, T2 b) { return __hbneu2(a, b); }                       \
  __GPUPROOF_YIELDING bool operator<(T2 a, T2 b) { return __hblt2(a, b); }                         \
  __GPUPROOF_YIELDING bool operator<=(T2 a, T2 b) { return __hble2(a, b); }                        \
  __GPUPROOF_YIELDING bool operator>(T2 a, T2 b) { return __hbgt2(a, b); }                         \
  __GPUPROOF_YIELDING bool operator>=(T2 a, T2 b) { return __hbge2(a, b); }                        \
  __GPUPROOF_SHORT_STEPS(T, 1.0f)                                                                  \
  __GPUPROOF_SHORT_STEPS(T2, 1.0f, 1.0f)                                                           \
  __GPUPROOF_ANYWHERE int __hisinf(T a) {                                                          \
    return (float(a) == INFINITY) - (float(a) == -INFINITY);                                       \
  }                                                                                                \
  __GPUPROOF_PURE unsigned short __gpuproof##T##_fma(unsigned short, unsigned short,               \
                                                     unsigned short);                              \
  __GPUPROOF_DEVICE T __hfma(T a, T b, T c) {                                                      \
    return T##_raw{__gpuproof##T##_fma(a.__x, b.__x, c.__x)};                                      \
  }                                                                                                \
  __GPUPROOF_DEVICE T2 __hfma2(T2 a, T2 b, T2 c) {                                                 \
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};                                         \
  }                                                                                                \
  __GPUPROOF_DEVICE T __hfma_sat(T a, T b, T c) { return __gpuproof_saturated(__hfma(a, b, c)); }  \
  __GPUPROOF_DEVICE T __hfma_relu(T a, T b, T c) { return __hmax_nan(__hfma(a, b, c), 0); }        \
  __GPUPROOF_DEVICE T2 __hfma2_sat(T2 a, T2 b, T2 c) {                                             \
    return {__hfma_sat(a.x, b.x, c.x), __hfma_sat(a.y, b.y, c.y)};                                 \
  }                                                                                                \
  __GPUPROOF_DEVICE T2 __hfma2_relu(T2 a, T2 b, T2 c) {                                            \
    return {__hfma_relu(a.x, b.x, c.x), __hfma_relu(a.y, b.y, c.y)};                               \
  }                                                                                                \
  __GPUPROOF_DEVICE T2 __hcmadd(T2 a, T2 b, T2 c) {                                                \
    return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.x, b.y, __hfma(a.y, b.x, c.y))};    \
  }                                                                                                \
  __GPUPROOF_SHORT_MATH(T, T2, tanh_approx)                                                        \
  __GPUPROOF_SHORT_ROUNDING(T, T2, ceil)                                                           \
  __GPUPROOF_SHORT_ROUNDING(T, T2, floor)                                                          \
  __GPUPROOF_SHORT_ROUNDING(T, T2, rint)                                                           \
  __GPUPROOF_SHORT_ROUNDING(T, T2, trunc)                                                          \
  __GPUPROOF_SHORT_MATH(T, T2, sqrt)                                                               \
  __GPUPROOF_SHORT_MATH(T, T2, rsqrt)                                                              \
  __GPUPROOF_SHORT_MATH(T, T2, rcp)                                                                \
  __GPUPROOF_SHORT_MATH(T, T2, exp)                                                                \
  __GPUPROOF_SHORT_MATH(T, T2, exp2)                                                               \
  __GPUPROOF_SHORT_MATH(T, T2, exp10)                                                              \
  __GPUPROOF_SHORT_MATH(T, T2, log)                                                                \
  __GPUPROOF_SHORT_MATH(T, T2, log2)                                                               \
  __GPUPROOF_SHORT_MATH(T, T2, log10)                                                              \
  __GPUPROOF_SHORT_MATH(T, T2, sin)                                                                \
  __GPUPROOF_SHORT_MATH(T, T2, cos)                                                                \
  __GPUPROOF_SHORT_MATH(T, T2, tanh)                                                               \
  /* A pair is updated one half at a time. */                                                      \
  __GPUPROOF_DEVICE T2 atomicAdd(T2 *address, T2 value) {                                          \
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};                     \
  }
