// 4-bit floats, two of which share a byte.
#pragma once

#include "cuda_fp6.h"

#define __CUDA_FP4_TYPES_EXIST__

typedef unsigned char __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;
enum __nv_fp4_interpretation_t { __NV_E2M1 };

__GPUPROOF_NARROW_CONVERSIONS(4, 4, (__nv_fp4_interpretation_t format, cudaRoundMode mode), format,
                              mode)
__GPUPROOF_NARROW_TYPES(4, e2m1, __NV_E2M1, __NV_E2M1, cudaRoundNearest)
