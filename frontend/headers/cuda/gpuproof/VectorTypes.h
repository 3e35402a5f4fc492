// The short vector types, their constructors and `dim3`.
#pragma once

#include "Language.h"

#ifdef __cplusplus
// `__gpuproof_self` tells these types from all others, those derived from them included.
#define __GPUPROOF_VECTOR(name, alignment, ...)                                                    \
  struct alignment name {                                                                          \
    typedef name __gpuproof_self;                                                                  \
    __VA_ARGS__;                                                                                   \
  };
#else
#define __GPUPROOF_VECTOR(name, alignment, ...)                                                    \
  typedef struct alignment name {                                                                  \
    __VA_ARGS__;                                                                                   \
  } name;
#endif

#define __GPUPROOF_FOUR(name, T, bytes)                                                            \
  __GPUPROOF_VECTOR(name, __align__(bytes), T x, y, z, w)                                          \
  __GPUPROOF_CONSTEXPR name make_##name(T x, T y, T z, T w) {                                      \
    return __GPUPROOF_MADE(name, x, y, z, w);                                                      \
  }
#define __GPUPROOF_VECTORS(name, T)                                                                \
  __GPUPROOF_VECTOR(name##1, , T x)                                                                \
  __GPUPROOF_VECTOR(name##2, __align__(2 * sizeof(T)), T x, y)                                     \
  __GPUPROOF_VECTOR(name##3, , T x, y, z)                                                          \
  __GPUPROOF_CONSTEXPR name##1 make_##name##1(T x) { return __GPUPROOF_MADE(name##1, x); }         \
  __GPUPROOF_CONSTEXPR name##2 make_##name##2(T x, T y) { return __GPUPROOF_MADE(name##2, x, y); } \
  __GPUPROOF_CONSTEXPR name##3 make_##name##3(T x, T y, T z) {                                     \
    return __GPUPROOF_MADE(name##3, x, y, z);                                                      \
  }                                                                                                \
  __GPUPROOF_FOUR(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

__GPUPROOF_VECTORS(char, signed char)
__GPUPROOF_VECTORS(uchar, unsigned char)
__GPUPROOF_VECTORS(short, short)
__GPUPROOF_VECTORS(ushort, unsigned short)
__GPUPROOF_VECTORS(int, int)
__GPUPROOF_VECTORS(uint, unsigned)
__GPUPROOF_VECTORS(long, long)
__GPUPROOF_VECTORS(ulong, unsigned long)
__GPUPROOF_VECTORS(longlong, long long)
__GPUPROOF_VECTORS(ulonglong, unsigned long long)
__GPUPROOF_VECTORS(float, float)
__GPUPROOF_VECTORS(double, double)
#undef __GPUPROOF_VECTORS

#define __GPUPROOF_WIDE(name, T)                                                                   \
  __GPUPROOF_FOUR(name##4_16a, T, 16) __GPUPROOF_FOUR(name##4_32a, T, 32)
__GPUPROOF_WIDE(long, long)
__GPUPROOF_WIDE(ulong, unsigned long)
__GPUPROOF_WIDE(longlong, long long)
__GPUPROOF_WIDE(ulonglong, unsigned long long)
__GPUPROOF_WIDE(double, double)
#undef __GPUPROOF_WIDE
#undef __GPUPROOF_FOUR
#undef __GPUPROOF_VECTOR

#ifndef __cplusplus
typedef struct dim3 {
  unsigned x, y, z;
} dim3;
#else
struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  // From `threadIdx` and the like.
  template <class T, decltype(T::__x()) = 0>
  __device__ dim3(const T &) : x(T::__x()), y(T::__y()), z(T::__z()) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

// A scalar or a vector, seen as `count` components of type `element`.
template <class T, class = T> struct __gpuproof_layout {
  typedef T element;
  static constexpr int count = 1;
};
template <class V> struct __gpuproof_layout<V, typename V::__gpuproof_self> {
  typedef decltype(V::x) element;
  static constexpr int count = sizeof(V) / sizeof(element);
};
template <class T> using __gpuproof_element = typename __gpuproof_layout<T>::element;

// Runs the statement for each component of the scalar or vector type `T`, with no loop. In it `i`
// is the component's number, as a constant.
#define __GPUPROOF_COMPONENT(T, number, ...)                                                       \
  if constexpr (number < __gpuproof_layout<T>::count) {                                            \
    enum { i = number };                                                                           \
    __VA_ARGS__;                                                                                   \
  }
#define __GPUPROOF_EACH_COMPONENT(T, ...)                                                          \
  __GPUPROOF_COMPONENT(T, 0, __VA_ARGS__)                                                          \
  __GPUPROOF_COMPONENT(T, 1, __VA_ARGS__)                                                          \
  __GPUPROOF_COMPONENT(T, 2, __VA_ARGS__)                                                          \
  __GPUPROOF_COMPONENT(T, 3, __VA_ARGS__)

// Component `i` of a variable of the scalar or vector type `T`.
#define __GPUPROOF_AT(T, variable) ((__gpuproof_element<T> *)&variable)[i]
#endif
