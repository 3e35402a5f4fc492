// IEEE half-precision floats.
#pragma once

#include "gpuproof/ShortFloat.h"
#include "gpuproof_cuda.h"

#define __CUDA_FP16_TYPES_EXIST__
#define __CUDA_FP16_H__

struct __half_raw {
  unsigned short x;
};

struct __nv_bfloat16;

struct __half {
  unsigned short __x;

  __half() = default;
  constexpr __half(__half_raw raw) : __x(raw.x) {}
  template <class T, __gpuproof_if<__is_arithmetic(T), int> = 0>
  __host__ __device__ __half(T value) : __x(__builtin_bit_cast(unsigned short, _Float16(value))) {}
  template <class T, __gpuproof_if<__is_same(T, __nv_bfloat16), int> = 0>
  explicit __host__ __device__ __half(T value) : __half(float(value)) {}
  __GPUPROOF_VOLATILE_COPIES(__half)

  constexpr operator __half_raw() const { return {__x}; }
  __host__ __device__ operator float() const { return __builtin_bit_cast(_Float16, __x); }
};

__GPUPROOF_DEVICE __half atomicAdd(__half *address, __half value) {
  return atomicAdd((_Float16 *)address, __builtin_bit_cast(_Float16, value.__x));
}

__GPUPROOF_SHORT_FLOAT(__half, __half2, half)

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
