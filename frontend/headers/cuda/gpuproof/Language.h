// CUDA's qualifiers and version macros, and the shorthands of the built-in headers.
#pragma once

#include "Dialect.h"

#ifdef __cplusplus
#include "../../gpuproof_cuda_primitives.h"

// What NVCC predefines. The command line may give another version.
#define __CUDACC__ 1
#define __NVCC__ 1
#define __NVCC_DIAG_PRAGMA_SUPPORT__ 1
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#define CUDA_DOUBLE_MATH_FUNCTIONS 1
#endif
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ 13
#endif
#ifndef __CUDACC_VER_MINOR__
#define __CUDACC_VER_MINOR__ 0
#endif
#define __CUDACC_VER_BUILD__ 88
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#define CUDART_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#define __CUDART_API_VERSION CUDART_VERSION

#define __CUDA_ARCH_HAS_FEATURE__(feature) __CUDA_ARCH_FEAT_##feature
#ifdef __CUDA_ARCH_SPECIFIC__
#define __CUDA_HAS_ARCH_SPECIFIC(sm) (__CUDA_ARCH_SPECIFIC__ == (sm) * 10)
#else
#define __CUDA_HAS_ARCH_SPECIFIC(sm) 0
#endif
#ifdef __CUDA_ARCH_FAMILY_SPECIFIC__
// sm_101 is a family of its own.
#define __CUDA_HAS_ARCH_FAMILY_SPECIFIC(sm)                                                        \
  (__CUDA_ARCH_FAMILY_SPECIFIC__ >= (sm) * 10 &&                                                   \
   __CUDA_ARCH_FAMILY_SPECIFIC__ < (sm) * 10 + 100 &&                                              \
   ((sm) == 101) == (__CUDA_ARCH_FAMILY_SPECIFIC__ == 1010))
#else
#define __CUDA_HAS_ARCH_FAMILY_SPECIFIC(sm) 0
#endif

// They are macros only in GNU C++, which stands in for standard C++ too.
#undef linux
#undef unix

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
// What `__shared__` is replaced by on an object with a constructor, until code is generated.
#define __Shared__ static __attribute__((device, annotate("gpuproof.shared")))
#define __constant__ __attribute__((constant))
// Clang has `managed` only for HIP. This attribute is a mere mark for the reader of host code.
#define __managed__ __attribute__((device, swift_attr("managed")))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
// It changes what a launch means, which is not modelled. So its name is left as one that we lack.
#define __block_size__(...) __attribute__((annotate("", __block_size__)))
#define __maxnreg__(count)
#define __local_maxnreg__(count)
#define __nv_pure__
#define __device_builtin__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

#define __GPUPROOF_DEVICE __attribute__((device)) inline
#define __GPUPROOF_PURE __attribute__((device, const))
#define __GPUPROOF_LIST(...) __VA_ARGS__

#ifdef __cplusplus
#ifdef __CUDA_ARCH__
constexpr int __gpuproof_arch = __CUDA_ARCH__;
#else
constexpr int __gpuproof_arch = 0;
#endif

template <bool Holds, class T> struct __gpuproof_require {};
template <class T> struct __gpuproof_require<true, T> {
  typedef T type;
};

// `T` if the condition holds. Otherwise the overload that names it drops out.
template <bool Holds, class T> using __gpuproof_if = typename __gpuproof_require<Holds, T>::type;

// `T`, in a parameter that takes no part in deduction.
template <class T> using __gpuproof_given = __gpuproof_if<true, T>;

template <bool Holds, class T, class U> struct __gpuproof_choice {
  typedef T type;
};
template <class T, class U> struct __gpuproof_choice<false, T, U> {
  typedef U type;
};

// `T` if the condition holds, and otherwise `U`.
template <bool Holds, class T, class U>
using __gpuproof_either = typename __gpuproof_choice<Holds, T, U>::type;
#endif
