// The types of a tensor's elements.
#pragma once

#include "Complex.h"

// clang-format off
// The name, the number, the bytes of an element, and its type.
#define __GPUPROOF_SCALAR_TYPES(each)                                                              \
  each(Byte, 0, 1, uint8_t) each(Char, 1, 1, int8_t) each(Short, 2, 2, int16_t)                    \
  each(Int, 3, 4, int) each(Long, 4, 8, int64_t) each(Half, 5, 2, c10::Half)                       \
  each(Float, 6, 4, float) each(Double, 7, 8, double)                                              \
  each(ComplexHalf, 8, 4, c10::complex<c10::Half>) each(ComplexFloat, 9, 8, c10::complex<float>)   \
  each(ComplexDouble, 10, 16, c10::complex<double>) each(Bool, 11, 1, bool)                        \
  each(BFloat16, 15, 2, c10::BFloat16) each(Float8_e5m2, 23, 1, c10::Float8_e5m2)                  \
  each(Float8_e4m3fn, 24, 1, c10::Float8_e4m3fn)                                                   \
  each(Float8_e5m2fnuz, 25, 1, c10::Float8_e5m2fnuz)                                               \
  each(Float8_e4m3fnuz, 26, 1, c10::Float8_e4m3fnuz) each(UInt16, 27, 2, uint16_t)                 \
  each(UInt32, 28, 4, uint32_t) each(UInt64, 29, 8, uint64_t)                                      \
  each(Float8_e8m0fnu, 44, 1, c10::Float8_e8m0fnu)

namespace c10 {

enum class ScalarType : int8_t {
#define __GPUPROOF_EACH(name, number, ...) name = number,
  __GPUPROOF_SCALAR_TYPES(__GPUPROOF_EACH)
#undef __GPUPROOF_EACH
  QInt8 = 12, QUInt8, QInt32, QUInt4x2 = 16, QUInt2x4, Float4_e2m1fn_x2 = 45, Undefined, NumOptions
};
// clang-format on

template <class T> struct CppTypeToScalarType;
namespace impl {
template <ScalarType> struct ScalarTypeToCPPType;
template <ScalarType Type> using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<Type>::type;
} // namespace impl

#define __GPUPROOF_EACH(name, number, bytes, T)                                                    \
  constexpr ScalarType k##name = ScalarType::name;                                                 \
  template <>                                                                                      \
  struct CppTypeToScalarType<T> : std::integral_constant<ScalarType, ScalarType::name> {};         \
  template <> struct impl::ScalarTypeToCPPType<ScalarType::name> {                                 \
    using type = T;                                                                                \
    static type t;                                                                                 \
  };
__GPUPROOF_SCALAR_TYPES(__GPUPROOF_EACH)
#undef __GPUPROOF_EACH

// Each of the others has one byte, but for QInt32.
constexpr size_t elementSize(ScalarType type) {
#define __GPUPROOF_EACH(name, number, bytes, T) bytes > 1 && type == ScalarType::name ? bytes:
  return __GPUPROOF_SCALAR_TYPES(__GPUPROOF_EACH) type == ScalarType::QInt32 ? 4 : 1;
#undef __GPUPROOF_EACH
}

constexpr bool isFloat8Type(ScalarType type) {
  return (type >= kFloat8_e5m2 && type <= kFloat8_e4m3fnuz) || type == kFloat8_e8m0fnu;
}
constexpr bool isReducedFloatingType(ScalarType type) {
  return type == kHalf || type == kBFloat16 || isFloat8Type(type) ||
         type == ScalarType::Float4_e2m1fn_x2;
}
constexpr bool isFloatingType(ScalarType type) {
  return type == kFloat || type == kDouble || isReducedFloatingType(type);
}
constexpr bool isComplexType(ScalarType type) {
  return type >= kComplexHalf && type <= kComplexDouble;
}
constexpr bool isIntegralType(ScalarType type, bool includeBool) {
  return type <= kLong || (type >= kUInt16 && type <= kUInt64) || (includeBool && type == kBool);
}
inline const char *toString(ScalarType) { return ""; }

template <class To, class From> C10_HOST_DEVICE To convert(From value) {
  return static_cast<To>(value);
}

} // namespace c10

namespace at {
using namespace c10;

template <class T, class = void> struct OpMathType {
  using type = T;
};
template <class T> struct OpMathType<T, std::void_t<typename T::__gpuproof_narrow>> {
  using type = float;
};
template <> struct OpMathType<complex<Half>> {
  using type = complex<float>;
};
template <class T> using opmath_type = typename OpMathType<T>::type;

template <class T, bool IsCuda> struct AccumulateType {
  using type = std::conditional_t<
      std::is_integral_v<T> && !std::is_same_v<T, bool>, int64_t,
      std::conditional_t<!IsCuda && std::is_same_v<T, float>, double,
                         std::conditional_t<!IsCuda && std::is_same_v<T, complex<float>>,
                                            complex<double>, opmath_type<T>>>>;
};
template <class T, bool IsCuda> using acc_type = typename AccumulateType<T, IsCuda>::type;
} // namespace at

namespace torch {
using namespace at;
constexpr ScalarType kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong,
                     kFloat16 = kHalf, kFloat32 = kFloat, kFloat64 = kDouble, kU8 = kByte,
                     kI8 = kChar, kI16 = kShort, kI32 = kInt, kI64 = kLong, kF16 = kHalf,
                     kF32 = kFloat, kF64 = kDouble;
using Dtype = ScalarType;
namespace headeronly {
using namespace c10;
}
} // namespace torch
