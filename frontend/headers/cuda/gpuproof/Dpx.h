// The DPX instructions: minima and maxima of words, and of their halves.
#pragma once

#include "Language.h"

#define __GPUPROOF_DPX(name, op, T, type)                                                          \
  __GPUPROOF_ANYWHERE T __vi##name##3_##type(T a, T b, T c) {                                      \
    return __builtin_elementwise_##name(__builtin_elementwise_##name(a, b), c);                    \
  }                                                                                                \
  __GPUPROOF_ANYWHERE T __viadd##name##_##type(T a, T b, T c) {                                    \
    return __builtin_elementwise_##name(T(unsigned(a) + unsigned(b)), c);                          \
  }                                                                                                \
  __GPUPROOF_ANYWHERE T __vib##name##_##type(T a, T b, bool *isFirst) {                            \
    *isFirst = a op b;                                                                             \
    return __builtin_elementwise_##name(a, b);                                                     \
  }

#define __GPUPROOF_DPX_HALVES(name, op, Half, type)                                                \
  __host__ __GPUPROOF_PURE unsigned __vi##name##3_##type(unsigned, unsigned, unsigned),            \
      __viadd##name##_##type(unsigned, unsigned, unsigned);                                        \
  __GPUPROOF_ANYWHERE unsigned __vib##name##_##type(unsigned a, unsigned b, bool *high,            \
                                                    bool *low) {                                   \
    const bool isHigh = (Half)(a >> 16) op(Half)(b >> 16), isLow = (Half)(a)op(Half)(b);           \
    *high = isHigh, *low = isLow;                                                                  \
    return ((isHigh ? a : b) & 0xffff0000) | ((isLow ? a : b) & 0xffff);                           \
  }

#define __GPUPROOF_DPX_FAMILY(name, op)                                                            \
  __GPUPROOF_DPX(name, op, int, s32)                                                               \
  __GPUPROOF_DPX(name, op, unsigned, u32)                                                          \
  __GPUPROOF_DPX_HALVES(name, op, short, s16x2)                                                    \
  __GPUPROOF_DPX_HALVES(name, op, unsigned short, u16x2)                                           \
  __GPUPROOF_ANYWHERE int __vi##name##_s32_relu(int a, int b) {                                    \
    return __builtin_elementwise_max(__builtin_elementwise_##name(a, b), 0);                       \
  }                                                                                                \
  __GPUPROOF_ANYWHERE int __vi##name##3_s32_relu(int a, int b, int c) {                            \
    return __builtin_elementwise_max(__vi##name##3_s32(a, b, c), 0);                               \
  }                                                                                                \
  __GPUPROOF_ANYWHERE int __viadd##name##_s32_relu(int a, int b, int c) {                          \
    return __builtin_elementwise_max(__viadd##name##_s32(a, b, c), 0);                             \
  }                                                                                                \
  __host__ __GPUPROOF_PURE unsigned __vi##name##_s16x2_relu(unsigned, unsigned),                   \
      __vi##name##3_s16x2_relu(unsigned, unsigned, unsigned),                                      \
      __viadd##name##_s16x2_relu(unsigned, unsigned, unsigned);
__GPUPROOF_DPX_FAMILY(min, <=)
__GPUPROOF_DPX_FAMILY(max, >=)
#undef __GPUPROOF_DPX_FAMILY
#undef __GPUPROOF_DPX_HALVES
#undef __GPUPROOF_DPX
