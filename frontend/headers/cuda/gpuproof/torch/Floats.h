// PyTorch's floats of 16 and 8 bits. Each computes in `float`, and rounds where it is stored.
#pragma once

#include "../../cuda_bf16.h"
#include "../../cuda_fp16.h"
#include "Macros.h"

#include <limits>
#include <type_traits>

__host__ __GPUPROOF_PURE unsigned char __gpuproof_to_float8(float, int format);
__host__ __GPUPROOF_PURE float __gpuproof_from_float8(unsigned char, int format);

namespace c10 {

#define __GPUPROOF_BITS(Name, Bits)                                                                \
  Bits x;                                                                                          \
  struct from_bits_t {};                                                                           \
  using __gpuproof_narrow = Name;                                                                  \
  Name() = default;                                                                                \
  constexpr Name(Bits bits, from_bits_t) : x(bits) {}                                              \
  static constexpr from_bits_t from_bits() { return {}; }

#define __GPUPROOF_FLOAT16(Name, Own)                                                              \
  struct Name {                                                                                    \
    __GPUPROOF_BITS(Name, unsigned short)                                                          \
    C10_HOST_DEVICE Name(float value) : x(__builtin_bit_cast(unsigned short, Own(value))) {}       \
    C10_HOST_DEVICE Name(const Own &value) : x(__builtin_bit_cast(unsigned short, value)) {}       \
    C10_HOST_DEVICE operator float() const { return __builtin_bit_cast(Own, x); }                  \
    __GPUPROOF_TO_OWN C10_HOST_DEVICE operator Own() const { return __builtin_bit_cast(Own, x); }  \
  };                                                                                               \
  __GPUPROOF_DEVICE Name __ldg(const Name *address) {                                              \
    return {::__ldg(&address->x), Name::from_bits()};                                              \
  }
#define __GPUPROOF_TO_OWN
__GPUPROOF_FLOAT16(Half, __half)
#undef __GPUPROOF_TO_OWN
#define __GPUPROOF_TO_OWN explicit
__GPUPROOF_FLOAT16(BFloat16, __nv_bfloat16)
#undef __GPUPROOF_TO_OWN
#undef __GPUPROOF_FLOAT16

#define __GPUPROOF_FLOAT8(Name, format)                                                            \
  struct Name {                                                                                    \
    __GPUPROOF_BITS(Name, unsigned char)                                                           \
    C10_HOST_DEVICE Name(float value) : x(__gpuproof_to_float8(value, format)) {}                  \
    C10_HOST_DEVICE operator float() const { return __gpuproof_from_float8(x, format); }           \
  };
__GPUPROOF_FLOAT8(Float8_e5m2, 0)
__GPUPROOF_FLOAT8(Float8_e4m3fn, 1)
__GPUPROOF_FLOAT8(Float8_e5m2fnuz, 2)
__GPUPROOF_FLOAT8(Float8_e4m3fnuz, 3)
__GPUPROOF_FLOAT8(Float8_e8m0fnu, 4)
#undef __GPUPROOF_FLOAT8
#undef __GPUPROOF_BITS

// The type of `a + b`: the narrow one, unless the other is a float or a double.
template <class A, class B, class = void> struct __result {};
template <class A> struct __result<A, A, std::void_t<typename A::__gpuproof_narrow>> {
  using type = A;
};
template <class A, class B>
struct __result<
    A, B, std::enable_if_t<std::is_arithmetic_v<B>, std::void_t<typename A::__gpuproof_narrow>>> {
  using type = std::conditional_t<std::is_integral_v<B>, A, B>;
};
template <class A, class B>
struct __result<
    A, B,
    std::enable_if_t<std::is_arithmetic_v<A>, std::void_t<typename B::__gpuproof_narrow, A *>>>
    : __result<B, A> {};

// An operand, as the operation sees it.
template <class R, class T> C10_HOST_DEVICE auto __operand(const T &value) {
  if constexpr (std::is_arithmetic_v<R>)
    return R(value);
  else
    return float(R(value));
}

#define __GPUPROOF_ARITHMETIC(op)                                                                  \
  template <class A, class B, class R = typename __result<A, B>::type>                             \
  C10_HOST_DEVICE R operator op(const A &a, const B &b) {                                          \
    return __operand<R>(a) op __operand<R>(b);                                                     \
  }                                                                                                \
  template <class A, class B, class = typename __result<A, B>::type>                               \
  C10_HOST_DEVICE A &operator op## = (A & a, const B &b) {                                         \
    if constexpr (std::is_arithmetic_v<A>)                                                         \
      return a op## = float(b);                                                                    \
    else                                                                                           \
      return a = a op A(b);                                                                        \
  }
__GPUPROOF_ARITHMETIC(+)
__GPUPROOF_ARITHMETIC(-)
__GPUPROOF_ARITHMETIC(*)
__GPUPROOF_ARITHMETIC(/)
#undef __GPUPROOF_ARITHMETIC

template <class A, class = typename A::__gpuproof_narrow> C10_HOST_DEVICE A operator-(const A &a) {
  return -float(a);
}

// These take whatever converts to the type, as `__half` does.
#define __GPUPROOF_UPDATE(op)                                                                      \
  __GPUPROOF_ANYWHERE Half &operator op## = (Half & a, const Half &b) { return a = a op b; }       \
  __GPUPROOF_ANYWHERE BFloat16 &operator op## = (BFloat16 & a, const BFloat16 &b) {                \
    return a = a op b;                                                                             \
  }
__GPUPROOF_UPDATE(+)
__GPUPROOF_UPDATE(-)
__GPUPROOF_UPDATE(*)
__GPUPROOF_UPDATE(/)
#undef __GPUPROOF_UPDATE

template <class A, class = typename A::__gpuproof_narrow> C10_HOST_DEVICE float abs(const A &a) {
  return __builtin_fabsf(a);
}

// PyTorch compares through `float`. Its builds turn off the operators of `__half`, which would
// make that ambiguous.
template <class T> using __compared = std::conditional_t<std::is_arithmetic_v<T>, T, float>;
#define __GPUPROOF_COMPARISON(op)                                                                  \
  template <class A, class B, class = typename __result<A, B>::type>                               \
  C10_HOST_DEVICE bool operator op(const A &a, const B &b) {                                       \
    return __compared<A>(a) op __compared<B>(b);                                                   \
  }
__GPUPROOF_COMPARISON(==)
__GPUPROOF_COMPARISON(!=)
__GPUPROOF_COMPARISON(<)
__GPUPROOF_COMPARISON(<=)
__GPUPROOF_COMPARISON(>)
__GPUPROOF_COMPARISON(>=)
#undef __GPUPROOF_COMPARISON

} // namespace c10

#define __GPUPROOF_LIMIT(Name, function, bits)                                                     \
  static constexpr c10::Name function() { return {bits, c10::Name::from_bits()}; }
#define __GPUPROOF_LIMITS(Name, least, most, sign, step, notANumber, ...)                          \
  template <> struct std::numeric_limits<c10::Name> {                                              \
    static constexpr bool is_specialized = true, is_signed = true, is_integer = false;             \
    __GPUPROOF_LIMIT(Name, min, least)                                                             \
    __GPUPROOF_LIMIT(Name, max, most)                                                              \
    __GPUPROOF_LIMIT(Name, lowest, most | sign)                                                    \
    __GPUPROOF_LIMIT(Name, epsilon, step)                                                          \
    __GPUPROOF_LIMIT(Name, quiet_NaN, notANumber)                                                  \
    static constexpr bool has_infinity = false __VA_OPT__(|| true);                                \
    __VA_OPT__(__GPUPROOF_LIMIT(Name, infinity, __VA_ARGS__))                                      \
  };
__GPUPROOF_LIMITS(Half, 0x0400, 0x7bff, 0x8000, 0x1400, 0x7e00, 0x7c00)
__GPUPROOF_LIMITS(BFloat16, 0x0080, 0x7f7f, 0x8000, 0x3c00, 0x7fc0, 0x7f80)
__GPUPROOF_LIMITS(Float8_e5m2, 0x04, 0x7b, 0x80, 0x34, 0x7f, 0x7c)
__GPUPROOF_LIMITS(Float8_e4m3fn, 0x08, 0x7e, 0x80, 0x20, 0x7f)
__GPUPROOF_LIMITS(Float8_e5m2fnuz, 0x04, 0x7f, 0x80, 0x34, 0x80)
__GPUPROOF_LIMITS(Float8_e4m3fnuz, 0x08, 0x7f, 0x80, 0x28, 0x80)
#undef __GPUPROOF_LIMITS
#undef __GPUPROOF_LIMIT
