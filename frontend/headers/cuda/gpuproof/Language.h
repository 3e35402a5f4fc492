// CUDA's qualifiers and version macros, and the shorthands of the built-in headers.
#pragma once

#include "../../gpuproof_cuda_primitives.h"

#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 4
#define __CUDACC_VER_BUILD__ 0
#define CUDART_VERSION 12040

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
#define __managed__ __attribute__((device))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#define __maxnreg__(count)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

#define __GPUPROOF_DEVICE __attribute__((device)) inline
#define __GPUPROOF_ANYWHERE __attribute__((host, device)) inline
#define __GPUPROOF_PURE __attribute__((device, const))
#define __GPUPROOF_LIST(...) __VA_ARGS__

template <bool Holds, class T> struct __gpuproof_require {};
template <class T> struct __gpuproof_require<true, T> {
  typedef T type;
};

// `T` if the condition holds. Otherwise the overload that names it drops out.
template <bool Holds, class T> using __gpuproof_if = typename __gpuproof_require<Holds, T>::type;

// `T`, in a parameter that takes no part in deduction.
template <class T> using __gpuproof_given = __gpuproof_if<true, T>;
