// The math library.
//
// Each function of C is declared for the host, as the system declares it, and again for the device.
// Its C++ overload for `float` is a template, which gives way to the one in <cmath>.
//
// CUDA Math API: "Single Precision Mathematical Functions", "Integer Mathematical Functions" and
// "Single Precision Intrinsics".
#pragma once

#include "../math_constants.h"
#include "Language.h"

#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#define HUGE_VAL (__builtin_huge_val())
#define HUGE_VALF (__builtin_huge_valf())
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

template <class T> using __gpuproof_float = __gpuproof_if<__is_same(T, float), float>;

#define __GPUPROOF_C(Result, name, ...)                                                            \
  Result name(__VA_ARGS__) noexcept;                                                               \
  __GPUPROOF_PURE Result name(__VA_ARGS__);

#define __GPUPROOF_UNARY(name)                                                                     \
  extern "C" {                                                                                     \
  __GPUPROOF_C(double, name, double) __GPUPROOF_C(float, name##f, float)                           \
  }                                                                                                \
  template <class T> __GPUPROOF_ANYWHERE __gpuproof_float<T> name(T x) { return name##f(x); }

#define __GPUPROOF_BINARY(name)                                                                    \
  extern "C" {                                                                                     \
  __GPUPROOF_C(double, name, double, double) __GPUPROOF_C(float, name##f, float, float)            \
  }                                                                                                \
  template <class T> __GPUPROOF_ANYWHERE __gpuproof_float<T> name(T x, T y) {                      \
    return name##f(x, y);                                                                          \
  }

// clang-format off
__GPUPROOF_UNARY(acos) __GPUPROOF_UNARY(asin) __GPUPROOF_UNARY(atan)
__GPUPROOF_UNARY(acosh) __GPUPROOF_UNARY(asinh) __GPUPROOF_UNARY(atanh)
__GPUPROOF_UNARY(cos) __GPUPROOF_UNARY(sin) __GPUPROOF_UNARY(tan)
__GPUPROOF_UNARY(cosh) __GPUPROOF_UNARY(sinh) __GPUPROOF_UNARY(tanh)
__GPUPROOF_UNARY(exp) __GPUPROOF_UNARY(exp2) __GPUPROOF_UNARY(exp10) __GPUPROOF_UNARY(expm1)
__GPUPROOF_UNARY(log) __GPUPROOF_UNARY(log2) __GPUPROOF_UNARY(log10) __GPUPROOF_UNARY(log1p)
__GPUPROOF_UNARY(logb) __GPUPROOF_UNARY(sqrt) __GPUPROOF_UNARY(cbrt) __GPUPROOF_UNARY(fabs)
__GPUPROOF_UNARY(ceil) __GPUPROOF_UNARY(floor) __GPUPROOF_UNARY(trunc) __GPUPROOF_UNARY(round)
__GPUPROOF_UNARY(rint) __GPUPROOF_UNARY(nearbyint)
__GPUPROOF_UNARY(erf) __GPUPROOF_UNARY(erfc) __GPUPROOF_UNARY(lgamma) __GPUPROOF_UNARY(tgamma)

__GPUPROOF_BINARY(atan2) __GPUPROOF_BINARY(copysign) __GPUPROOF_BINARY(fdim)
__GPUPROOF_BINARY(fmax) __GPUPROOF_BINARY(fmin) __GPUPROOF_BINARY(fmod) __GPUPROOF_BINARY(hypot)
__GPUPROOF_BINARY(nextafter) __GPUPROOF_BINARY(pow) __GPUPROOF_BINARY(remainder)

extern "C" {
__GPUPROOF_C(double, fma, double, double, double) __GPUPROOF_C(float, fmaf, float, float, float)
__GPUPROOF_C(double, ldexp, double, int) __GPUPROOF_C(float, ldexpf, float, int)
__GPUPROOF_C(double, scalbn, double, int) __GPUPROOF_C(float, scalbnf, float, int)
__GPUPROOF_C(int, ilogb, double) __GPUPROOF_C(int, ilogbf, float)
__GPUPROOF_C(long, lrint, double) __GPUPROOF_C(long, lrintf, float)
__GPUPROOF_C(long, lround, double) __GPUPROOF_C(long, lroundf, float)
__GPUPROOF_C(long long, llrint, double) __GPUPROOF_C(long long, llrintf, float)
__GPUPROOF_C(long long, llround, double) __GPUPROOF_C(long long, llroundf, float)
__GPUPROOF_C(double, rsqrt, double) __GPUPROOF_C(float, rsqrtf, float)
}
// clang-format on
#undef __GPUPROOF_BINARY
#undef __GPUPROOF_UNARY
#undef __GPUPROOF_C

template <class T> __GPUPROOF_ANYWHERE __gpuproof_float<T> rsqrt(T x) { return rsqrtf(x); }
template <class T> __GPUPROOF_ANYWHERE __gpuproof_float<T> fma(T x, T y, T z) {
  return fmaf(x, y, z);
}
template <class T> __GPUPROOF_ANYWHERE __gpuproof_float<T> ldexp(T x, int n) {
  return ldexpf(x, n);
}
template <class T> __GPUPROOF_ANYWHERE __gpuproof_float<T> scalbn(T x, int n) {
  return scalbnf(x, n);
}

// A result that the toolkit rounds in a way of its own.
template <class T> __GPUPROOF_PURE T __gpuproof_nearly(T);

// Special functions, for the device only. `f` is the suffix of the names for type `T`.
#define __GPUPROOF_SPECIAL(T, f)                                                                   \
  extern "C" {                                                                                     \
  __GPUPROOF_PURE T rcbrt##f(T), sinpi##f(T), cospi##f(T), erfinv##f(T), erfcinv##f(T),            \
      erfcx##f(T), normcdf##f(T), normcdfinv##f(T), j0##f(T), j1##f(T), jn##f(int, T), y0##f(T),   \
      y1##f(T), yn##f(int, T), cyl_bessel_i0##f(T),                                                \
      cyl_bessel_i1##f(T), rhypot##f(T, T), norm3d##f(T, T, T), rnorm3d##f(T, T, T),               \
      norm4d##f(T, T, T, T), rnorm4d##f(T, T, T, T), scalbln##f(T, long), fdivide##f(T, T);        \
  }                                                                                                \
  __GPUPROOF_DEVICE T norm##f(int count, const T *values) {                                        \
    T length = 0;                                                                                  \
    for (int i = 0; i < count; ++i)                                                                \
      length = hypot##f(length, values[i]);                                                        \
    return __gpuproof_nearly(length);                                                              \
  }                                                                                                \
  __GPUPROOF_DEVICE T rnorm##f(int count, const T *values) {                                       \
    return __gpuproof_nearly(1 / norm##f(count, values));                                          \
  }                                                                                                \
  __GPUPROOF_DEVICE T nan##f(const char *) { return __builtin_nan##f(""); }
__GPUPROOF_SPECIAL(double, )
__GPUPROOF_SPECIAL(float, f)
#undef __GPUPROOF_SPECIAL

#define __GPUPROOF_OF_FLOAT(name)                                                                  \
  template <class T> __device__ __gpuproof_float<T> name(T x) { return name##f(x); }
// clang-format off
__GPUPROOF_OF_FLOAT(rcbrt) __GPUPROOF_OF_FLOAT(sinpi) __GPUPROOF_OF_FLOAT(cospi)
__GPUPROOF_OF_FLOAT(erfinv) __GPUPROOF_OF_FLOAT(erfcinv) __GPUPROOF_OF_FLOAT(erfcx)
__GPUPROOF_OF_FLOAT(normcdf) __GPUPROOF_OF_FLOAT(normcdfinv) __GPUPROOF_OF_FLOAT(j0)
__GPUPROOF_OF_FLOAT(j1) __GPUPROOF_OF_FLOAT(y0) __GPUPROOF_OF_FLOAT(y1)
__GPUPROOF_OF_FLOAT(cyl_bessel_i0) __GPUPROOF_OF_FLOAT(cyl_bessel_i1)
#undef __GPUPROOF_OF_FLOAT
template <class T> __device__ __gpuproof_float<T> jn(int n, T x) { return jnf(n, x); }
template <class T> __device__ __gpuproof_float<T> yn(int n, T x) { return ynf(n, x); }
// clang-format on

// The fast functions differ from the accurate ones, so they keep names of their own.
extern "C" {
__GPUPROOF_PURE float __sinf(float), __cosf(float), __tanf(float), __tanhf(float), __expf(float),
    __exp10f(float), __logf(float), __log2f(float), __log10f(float), __powf(float, float),
    __fdividef(float, float);
}
__GPUPROOF_DEVICE void __sincosf(float x, float *sine, float *cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
__GPUPROOF_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

// Functions with a second result. Each needs a body, for the verifier to see the store.
__GPUPROOF_PURE int __gpuproof_exponent(double), __gpuproof_quotient(double, double);
#define __GPUPROOF_TWO_RESULTS(T, f, suffix)                                                       \
  __GPUPROOF_DEVICE void sincos##suffix(T x, T *sine, T *cosine) {                                 \
    *sine = sin##f(x);                                                                             \
    *cosine = cos##f(x);                                                                           \
  }                                                                                                \
  __GPUPROOF_DEVICE void sincospi##suffix(T x, T *sine, T *cosine) {                               \
    *sine = sinpi##f(x);                                                                           \
    *cosine = cospi##f(x);                                                                         \
  }                                                                                                \
  __GPUPROOF_DEVICE T frexp##suffix(T x, int *exponent) {                                          \
    return ldexp##f(x, 0u - (*exponent = __gpuproof_exponent(x)));                                 \
  }                                                                                                \
  __GPUPROOF_DEVICE T modf##suffix(T x, T *whole) {                                                \
    *whole = trunc##f(x);                                                                          \
    return copysign##f(x == trunc##f(x) ? 0 : x - trunc##f(x), x);                                 \
  }                                                                                                \
  __GPUPROOF_DEVICE T remquo##suffix(T x, T y, int *quotient) {                                    \
    *quotient = __gpuproof_quotient(x, y);                                                         \
    return remainder##f(x, y);                                                                     \
  }
__GPUPROOF_TWO_RESULTS(double, , )
__GPUPROOF_TWO_RESULTS(float, f, )
__GPUPROOF_TWO_RESULTS(float, f, f)
#undef __GPUPROOF_TWO_RESULTS

// The trailing pack makes these less specialised than the templates of <cmath>.
#define __GPUPROOF_CLASSIFY(name, test)                                                            \
  template <class T, class... None>                                                                \
  __GPUPROOF_ANYWHERE __gpuproof_if<__is_arithmetic(T), bool> name(T x, None...) {                 \
    return test;                                                                                   \
  }
__GPUPROOF_CLASSIFY(isnan, x != x)
__GPUPROOF_CLASSIFY(isinf, __builtin_fabs(x) == __builtin_inf())
__GPUPROOF_CLASSIFY(isfinite, __builtin_fabs(x) < __builtin_inf())
__GPUPROOF_CLASSIFY(signbit, __builtin_copysign(1, x) < 0)
#undef __GPUPROOF_CLASSIFY
__GPUPROOF_DEVICE int __isnanf(float x) { return x != x; }
__GPUPROOF_DEVICE int __isnan(double x) { return x != x; }
__GPUPROOF_DEVICE int __isinff(float x) { return fabsf(x) == INFINITY; }
__GPUPROOF_DEVICE int __isinf(double x) { return fabs(x) == HUGE_VAL; }
__GPUPROOF_DEVICE int __signbitf(float x) { return signbit(x); }
__GPUPROOF_DEVICE int __signbit(double x) { return signbit(x); }
__GPUPROOF_DEVICE int __finitef(float x) { return fabsf(x) < INFINITY; }
__GPUPROOF_DEVICE int __finite(double x) { return fabs(x) < HUGE_VAL; }

extern "C" {
int abs(int) noexcept;
long labs(long) noexcept;
long long llabs(long long) noexcept;
}
__GPUPROOF_DEVICE int abs(int x) { return __builtin_elementwise_abs(x); }
__GPUPROOF_DEVICE long abs(long x) { return __builtin_elementwise_abs(x); }
__GPUPROOF_DEVICE long labs(long x) { return __builtin_elementwise_abs(x); }
__GPUPROOF_DEVICE long long abs(long long x) { return __builtin_elementwise_abs(x); }
__GPUPROOF_DEVICE long long llabs(long long x) { return __builtin_elementwise_abs(x); }
template <class T> __GPUPROOF_ANYWHERE __gpuproof_if<__is_floating_point(T), T> abs(T x) {
  return __builtin_elementwise_abs(x);
}

// Plain functions, so that they win over `std::min` where both are in scope.
#define __GPUPROOF_EXTREMES(T, prefix, least, greatest)                                            \
  __GPUPROOF_DEVICE T prefix##min(T x, T y) { return least(x, y); }                                \
  __GPUPROOF_DEVICE T prefix##max(T x, T y) { return greatest(x, y); }
#define __GPUPROOF_INTEGER_EXTREMES(T, prefix)                                                     \
  __GPUPROOF_EXTREMES(T, prefix, __builtin_elementwise_min, __builtin_elementwise_max)
__GPUPROOF_INTEGER_EXTREMES(int, )
__GPUPROOF_INTEGER_EXTREMES(unsigned, )
__GPUPROOF_INTEGER_EXTREMES(long, )
__GPUPROOF_INTEGER_EXTREMES(unsigned long, )
__GPUPROOF_INTEGER_EXTREMES(long long, )
__GPUPROOF_INTEGER_EXTREMES(unsigned long long, )
__GPUPROOF_INTEGER_EXTREMES(unsigned, u)
__GPUPROOF_INTEGER_EXTREMES(long long, ll)
__GPUPROOF_INTEGER_EXTREMES(unsigned long long, ull)
__GPUPROOF_EXTREMES(float, , fminf, fmaxf)
__GPUPROOF_EXTREMES(double, , fmin, fmax)
#undef __GPUPROOF_INTEGER_EXTREMES
#undef __GPUPROOF_EXTREMES

// For host code, and for operands that first undergo the usual arithmetic conversions.
template <class T, class U>
using __gpuproof_common = __gpuproof_if<__is_scalar(T) && __is_scalar(U), decltype(T() + U())>;
template <class T, class U, class... None>
__GPUPROOF_ANYWHERE __gpuproof_common<T, U> min(T x, U y, None...) {
  return min(decltype(x + y)(x), decltype(x + y)(y));
}
template <class T, class U, class... None>
__GPUPROOF_ANYWHERE __gpuproof_common<T, U> max(T x, U y, None...) {
  return max(decltype(x + y)(x), decltype(x + y)(y));
}

// A CUDA compiler includes <cmath> unasked, and programs rely on it.
namespace std {
using ::abs, ::acos, ::asin, ::atan, ::atan2, ::ceil, ::copysign, ::cos, ::cosh, ::erf, ::exp,
    ::exp2, ::fabs, ::floor, ::fma, ::fmax, ::fmin, ::fmod, ::hypot, ::isfinite, ::isinf, ::isnan,
    ::log, ::log10, ::log2, ::pow, ::round, ::signbit, ::sin, ::sinh, ::sqrt, ::tan, ::tanh,
    ::trunc;
} // namespace std
