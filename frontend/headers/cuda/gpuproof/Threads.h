// Thread indices, barriers, fences, addresses and memory hints.
#pragma once

#include "VectorTypes.h"

// Properties, so that naming one field reads one register: the verifier takes a dimension that the
// kernel never reads to have size 1. Of a copy of the whole, only the fields that are used count.
#define __GPUPROOF_READ(source, axis) __nvvm_read_ptx_sreg_##source##_##axis()
#define __GPUPROOF_COORDINATES(variable, source)                                                   \
  struct __gpuproof_##variable {                                                                   \
    __declspec(property(get = __x)) unsigned x;                                                    \
    __declspec(property(get = __y)) unsigned y;                                                    \
    __declspec(property(get = __z)) unsigned z;                                                    \
    static __device__ unsigned __x() {                                                             \
      return __gpuproof_launch_read(__GPUPROOF_READ(source, x));                                   \
    }                                                                                              \
    static __device__ unsigned __y() {                                                             \
      return __gpuproof_launch_read(__GPUPROOF_READ(source, y));                                   \
    }                                                                                              \
    static __device__ unsigned __z() {                                                             \
      return __gpuproof_launch_read(__GPUPROOF_READ(source, z));                                   \
    }                                                                                              \
    unsigned __room[3]; /* That of a `uint3`. */                                                   \
    /* Its bytes are not modelled. */                                                              \
    __device__ const uint3 *operator&() const __asm__("&" #variable);                              \
    __device__ operator uint3() const {                                                            \
      return {__GPUPROOF_READ(source, x), __GPUPROOF_READ(source, y), __GPUPROOF_READ(source, z)}; \
    }                                                                                              \
  };                                                                                               \
  static const __device__ __gpuproof_##variable variable = {};

__GPUPROOF_COORDINATES(threadIdx, tid)
__GPUPROOF_COORDINATES(blockIdx, ctaid)
__GPUPROOF_COORDINATES(blockDim, ntid)
__GPUPROOF_COORDINATES(gridDim, nctaid)
#undef __GPUPROOF_COORDINATES
#undef __GPUPROOF_READ

constexpr int warpSize = 32;

// `__syncthreads` is built into Clang. CUDA C++ Programming Guide: "Synchronization Functions" and
// "Memory Fence Functions".
__GPUPROOF_DEVICE int __syncthreads_and(int vote) { return __nvvm_bar0_and(vote); }
__GPUPROOF_DEVICE int __syncthreads_or(int vote) { return __nvvm_bar0_or(vote); }
__GPUPROOF_DEVICE int __syncthreads_count(int vote) { return __nvvm_bar0_popc(vote); }

// From sm_70 on these lack `.aligned`, so threads may meet at different calls. A cooperative
// group's `block.sync()` is `__barrier_sync(0)`.
__GPUPROOF_DEVICE void __barrier_sync(unsigned number) { asm("barrier.sync %0;" ::"r"(number)); }
__GPUPROOF_DEVICE void __barrier_sync_count(unsigned number, unsigned threads) {
  asm("barrier.sync %0, %1;" ::"r"(number), "r"(threads));
}

__GPUPROOF_DEVICE void __threadfence_cluster() { asm("fence.sc.cluster;"); }
__GPUPROOF_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__GPUPROOF_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__GPUPROOF_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }
__GPUPROOF_DEVICE void __trap() { __builtin_trap(); }
__GPUPROOF_DEVICE void __brkpt() {}
__GPUPROOF_DEVICE void __nanosleep(unsigned) {}
__GPUPROOF_DEVICE void __prof_trigger(int) {}

// "Address Space Predicate Functions" and "Address Space Conversion Functions". An address in any
// space is modelled by the generic one.
#define __GPUPROOF_SPACE(Name, name, space, pointer)                                               \
  __GPUPROOF_DEVICE unsigned __is##Name(const void *p) {                                           \
    return __gpuproof_points_into(p, space);                                                       \
  }                                                                                                \
  __GPUPROOF_DEVICE __SIZE_TYPE__ __cvta_generic_to_##name(const void *p) {                        \
    return (__SIZE_TYPE__)p;                                                                       \
  }                                                                                                \
  __GPUPROOF_DEVICE void *__cvta_##name##_to_generic(__SIZE_TYPE__ address) { return pointer; }

__GPUPROOF_SPACE(Global, global, __gpuproof_global, (void *)address)
__GPUPROOF_SPACE(Shared, shared, __gpuproof_shared, __gpuproof_shared_pointer(address))
__GPUPROOF_SPACE(Constant, constant, __gpuproof_constant, (void *)address)
__GPUPROOF_SPACE(Local, local, __gpuproof_private, (void *)address)
#undef __GPUPROOF_SPACE
__GPUPROOF_DEVICE __SIZE_TYPE__ __cvta_generic_to_grid_constant(const void *p) {
  return (__SIZE_TYPE__)p;
}
__GPUPROOF_DEVICE void *__cvta_grid_constant_to_generic(__SIZE_TYPE__ address) {
  return (void *)address;
}
// Not modelled: a by-value argument is taken for a private copy.
__device__ unsigned __isGridConstant(const void *);
extern "C" __GPUPROOF_DEVICE unsigned __nvvm_get_smem_pointer(void *p) { return (__SIZE_TYPE__)p; }

// The libraries leave at most 8 `cp.async` groups in flight, however many they are asked to.
template <class Count> __device__ void __gpuproof_wait_prior(Count newest) {
  __gpuproof_wait_group(__gpuproof_group, __builtin_elementwise_min(newest, Count(8)));
}

// This is `ld.global.nc`. A vector is read by components, as it is by a plain load.
template <class T> __device__ T __ldg(const T *address) {
  T value;
  __gpuproof_load_non_coherent(&value, sizeof(T), alignof(__gpuproof_element<T>), address);
  return value;
}

// A cache hint orders nothing and makes nothing atomic, so these are plain accesses.
template <class T> __device__ T __ldca(const T *address) { return *address; }
template <class T> __device__ T __ldcg(const T *address) { return *address; }
template <class T> __device__ T __ldcs(const T *address) { return *address; }
template <class T> __device__ T __ldlu(const T *address) { return *address; }
template <class T> __device__ T __ldcv(const T *address) { return *address; }
template <class T> __device__ void __stwb(T *address, __gpuproof_given<T> v) { *address = v; }
template <class T> __device__ void __stcg(T *address, __gpuproof_given<T> v) { *address = v; }
template <class T> __device__ void __stcs(T *address, __gpuproof_given<T> v) { *address = v; }
template <class T> __device__ void __stwt(T *address, __gpuproof_given<T> v) { *address = v; }
