// 16-bit floats that are the upper half of a `float`.
#pragma once

#include "cuda_fp16.h"

#define __CUDA_BF16_TYPES_EXIST__
#define __CUDA_BF16_H__

struct __nv_bfloat16_raw {
  unsigned short x;
};

// Opaque, because going through `float` would round twice.
template <class T> __host__ __GPUPROOF_PURE unsigned short __gpuproof_to_bfloat16(T);

// Rounds to nearest, with halves going to the even neighbour.
__GPUPROOF_ANYWHERE unsigned short __gpuproof_to_bfloat16(float value) {
  unsigned bits = __builtin_bit_cast(unsigned, value);
  return value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

struct __nv_bfloat16 {
  unsigned short __x;

  __nv_bfloat16() = default;
  constexpr __nv_bfloat16(__nv_bfloat16_raw raw) : __x(raw.x) {}
  template <class T, __gpuproof_if<__is_arithmetic(T), int> = 0>
  __host__ __device__ __nv_bfloat16(T value) : __x(__gpuproof_to_bfloat16(value)) {}

  explicit __host__ __device__ __nv_bfloat16(__half value) : __nv_bfloat16(float(value)) {}
  __GPUPROOF_VOLATILE_COPIES(__nv_bfloat16)

  constexpr operator __nv_bfloat16_raw() const { return {__x}; }
  __host__ __device__ operator float() const {
    return __builtin_bit_cast(float, unsigned(__x) << 16);
  }
};

// The verifier has no addition in this format, so the update stores a value of which nothing is
// known.
__GPUPROOF_DEVICE __nv_bfloat16 atomicAdd(__nv_bfloat16 *address, __nv_bfloat16 value) {
  return __nv_bfloat16_raw{atomicExch(&address->__x, __gpuproof_uncomputed(value.__x))};
}

__GPUPROOF_SHORT_FLOAT(__nv_bfloat16, __nv_bfloat162, bfloat16)

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
