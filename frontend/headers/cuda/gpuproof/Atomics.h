// The atomic functions, at each scope.
//
// They are templates over `volatile T *`, so a program's own overload, such as an `atomicMax` for
// floats, is always the better match.
//
// CUDA C++ Programming Guide: "Atomic Functions".
#pragma once

#include "VectorTypes.h"
#include "Warps.h"

template <class T> using __gpuproof_integer = __gpuproof_if<__is_integral(T) && sizeof(T) <= 8, T>;
template <class T> using __gpuproof_number = __gpuproof_if<__is_arithmetic(T) && sizeof(T) <= 8, T>;

template <class T> using __gpuproof_wide = __gpuproof_if<sizeof(T) == 16 && alignof(T) >= 16, T>;

// Sixteen bytes are two words, and what is stored and returned is not computed, since the two
// exchanges are not one.
template <__gpuproof_scope Scope, class T>
__device__ T __gpuproof_replace(volatile T *address, T value) {
  using Word = unsigned long;
  __gpuproof_atomic(__gpuproof_exchange, Scope, (Word *)address,
                    __gpuproof_uncomputed(((Word *)&value)[0]));
  __gpuproof_atomic(__gpuproof_exchange, Scope, (Word *)address + 1,
                    __gpuproof_uncomputed(((Word *)&value)[1]));
  return __gpuproof_obscured(value);
}

#define __GPUPROOF_ATOMIC(name, scope, Operand, operation)                                         \
  template <class T> __device__ T name(volatile T *address, Operand<T> value) {                    \
    return __gpuproof_atomic<T>(operation, scope, address, value);                                 \
  }

#define __GPUPROOF_ATOMICS(suffix, scope)                                                          \
  __GPUPROOF_ATOMIC(atomicAdd##suffix, scope, __gpuproof_number,                                   \
                    __is_integral(T) ? __gpuproof_add : __gpuproof_float_add)                      \
  __GPUPROOF_ATOMIC(atomicSub##suffix, scope, __gpuproof_integer, __gpuproof_sub)                  \
  __GPUPROOF_ATOMIC(atomicExch##suffix, scope, __gpuproof_number, __gpuproof_exchange)             \
  __GPUPROOF_ATOMIC(atomicMin##suffix, scope, __gpuproof_integer,                                  \
                    __is_signed(T) ? __gpuproof_signed_min : __gpuproof_unsigned_min)              \
  __GPUPROOF_ATOMIC(atomicMax##suffix, scope, __gpuproof_integer,                                  \
                    __is_signed(T) ? __gpuproof_signed_max : __gpuproof_unsigned_max)              \
  __GPUPROOF_ATOMIC(atomicInc##suffix, scope, __gpuproof_integer, __gpuproof_increment_wrap)       \
  __GPUPROOF_ATOMIC(atomicDec##suffix, scope, __gpuproof_integer, __gpuproof_decrement_wrap)       \
  __GPUPROOF_ATOMIC(atomicAnd##suffix, scope, __gpuproof_integer, __gpuproof_and)                  \
  __GPUPROOF_ATOMIC(atomicOr##suffix, scope, __gpuproof_integer, __gpuproof_or)                    \
  __GPUPROOF_ATOMIC(atomicXor##suffix, scope, __gpuproof_integer, __gpuproof_xor)                  \
  template <class T>                                                                               \
  __device__ T atomicCAS##suffix(volatile T *address, __gpuproof_integer<T> expected,              \
                                 __gpuproof_integer<T> value) {                                    \
    return __gpuproof_compare_and_swap<T>(scope, address, expected, value);                        \
  }                                                                                                \
  template <class T> __device__ T atomicExch##suffix(T *address, __gpuproof_wide<T> value) {       \
    return __gpuproof_replace<scope>(address, value);                                              \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ T atomicCAS##suffix(T *address, __gpuproof_wide<T>, __gpuproof_wide<T> value) {       \
    return __gpuproof_replace<scope>(address, value);                                              \
  }                                                                                                \
  /* A vector is updated one component at a time. */                                               \
  template <class V>                                                                               \
  __device__ V atomicAdd##suffix(volatile V *address, typename V::__gpuproof_self value) {         \
    value.x = atomicAdd##suffix(&address->x, value.x);                                             \
    value.y = atomicAdd##suffix(&address->y, value.y);                                             \
    if constexpr (__gpuproof_layout<V>::count > 2)                                                 \
      value.z = atomicAdd##suffix(&address->z, value.z);                                           \
    if constexpr (__gpuproof_layout<V>::count > 3)                                                 \
      value.w = atomicAdd##suffix(&address->w, value.w);                                           \
    return value;                                                                                  \
  }

__GPUPROOF_ATOMICS(, __gpuproof_device_scope)
__GPUPROOF_ATOMICS(_block, __gpuproof_block_scope)
// Every thread of a launch is on one device.
__GPUPROOF_ATOMICS(_system, __gpuproof_device_scope)
#undef __GPUPROOF_ATOMICS
#undef __GPUPROOF_ATOMIC
