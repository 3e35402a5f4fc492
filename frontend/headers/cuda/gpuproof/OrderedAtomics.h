// NVCC's built-in atomic functions, which take an order and a scope.
//
// CUDA C++ Programming Guide: "Atomic Functions".
#pragma once

#include "Warps.h"

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

// Returns what a primitive gives at the scope in `scope`. NVCC takes a thread's for the block's.
#define __GPUPROOF_AT_SCOPE(...)                                                                   \
  if (constexpr auto known = __gpuproof_block_scope; scope <= __NV_THREAD_SCOPE_BLOCK)             \
    return __VA_ARGS__;                                                                            \
  if (constexpr auto known = __gpuproof_cluster_scope; scope == __NV_THREAD_SCOPE_CLUSTER)         \
    return __VA_ARGS__;                                                                            \
  constexpr auto known = __gpuproof_device_scope;                                                  \
  return __VA_ARGS__
#define __GPUPROOF_SCOPE int scope = __NV_THREAD_SCOPE_SYSTEM

template <__gpuproof_operation Operation, class T, __gpuproof_if<__is_scalar(T), int> = 0>
__device__ T __gpuproof_ordered(const volatile T *address, T operand, int order, int scope) {
  __GPUPROOF_AT_SCOPE(__gpuproof_atomic<T>(Operation, known, (T *)address, operand, order));
}
template <class T>
__device__ T __gpuproof_ordered_swap(volatile T *address, T expected, T desired, int success,
                                     int failure, int scope) {
  __GPUPROOF_AT_SCOPE(
      __gpuproof_compare_and_swap<T>(known, address, expected, desired, success, failure));
}
__GPUPROOF_DEVICE void __nv_atomic_thread_fence(int order, __GPUPROOF_SCOPE) {
  __GPUPROOF_AT_SCOPE(__gpuproof_fence(known, order));
}

#define __GPUPROOF_UPDATE(name, operation, operand)                                                \
  template <class T>                                                                               \
  __device__ T __nv_atomic_fetch_##name(volatile T *address, __gpuproof_given<T> value, int order, \
                                        __GPUPROOF_SCOPE) {                                        \
    return __gpuproof_ordered<operation, T>(address, operand, order, scope);                       \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ void __nv_atomic_##name(volatile T *address, __gpuproof_given<T> value, int order,    \
                                     __GPUPROOF_SCOPE) {                                           \
    __nv_atomic_fetch_##name(address, value, order, scope);                                        \
  }
__GPUPROOF_UPDATE(add, __gpuproof_on<T>::add, value)
__GPUPROOF_UPDATE(sub, (__is_integral(T) ? __gpuproof_sub : __gpuproof_float_add),
                  __is_integral(T) ? value : -value)
__GPUPROOF_UPDATE(and, __gpuproof_and, value)
__GPUPROOF_UPDATE(or, __gpuproof_or, value)
__GPUPROOF_UPDATE(xor, __gpuproof_xor, value)
__GPUPROOF_UPDATE(min, __gpuproof_on<T>::min, value)
__GPUPROOF_UPDATE(max, __gpuproof_on<T>::max, value)
#undef __GPUPROOF_UPDATE

template <class T>
__device__ T __nv_atomic_load_n(const volatile T *address, int order, __GPUPROOF_SCOPE) {
  return __gpuproof_ordered<__gpuproof_load, T>(address, T(), order, scope);
}
template <class T>
__device__ void __nv_atomic_store_n(volatile T *address, __gpuproof_given<T> value, int order,
                                    __GPUPROOF_SCOPE) {
  __gpuproof_ordered<__gpuproof_store, T>(address, value, order, scope);
}
template <class T>
__device__ T __nv_atomic_exchange_n(volatile T *address, __gpuproof_given<T> value, int order,
                                    __GPUPROOF_SCOPE) {
  return __gpuproof_ordered<__gpuproof_exchange, T>(address, value, order, scope);
}
template <class T, __gpuproof_if<!__is_floating_point(T), int> = 0>
__device__ bool __nv_atomic_compare_exchange_n(volatile T *address, T *expected,
                                               __gpuproof_given<T> desired, bool /*isWeak*/,
                                               int success, int failure, __GPUPROOF_SCOPE) {
  const T wanted = *expected,
          old = __gpuproof_ordered_swap(address, wanted, desired, success, failure, scope);
  if (old != wanted)
    *expected = old;
  return old == wanted;
}

// The same with operands in memory.
template <class T>
__device__ void __nv_atomic_load(const volatile T *address, T *result, int order,
                                 __GPUPROOF_SCOPE) {
  *result = __nv_atomic_load_n(address, order, scope);
}
template <class T>
__device__ void __nv_atomic_store(volatile T *address, const T *value, int order,
                                  __GPUPROOF_SCOPE) {
  __nv_atomic_store_n(address, *value, order, scope);
}
template <class T>
__device__ void __nv_atomic_exchange(volatile T *address, const T *value, T *result, int order,
                                     __GPUPROOF_SCOPE) {
  *result = __nv_atomic_exchange_n(address, *value, order, scope);
}
template <class T>
__device__ bool __nv_atomic_compare_exchange(volatile T *address, T *expected, const T *desired,
                                             bool isWeak, int success, int failure,
                                             __GPUPROOF_SCOPE) {
  return __nv_atomic_compare_exchange_n(address, expected, *desired, isWeak, success, failure,
                                        scope);
}
#undef __GPUPROOF_SCOPE
#undef __GPUPROOF_AT_SCOPE
