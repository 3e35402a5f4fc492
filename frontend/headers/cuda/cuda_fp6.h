// 6-bit floats, each of which takes a byte.
#pragma once

#include "cuda_fp8.h"

#define __CUDA_FP6_TYPES_EXIST__

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned __nv_fp6x4_storage_t;
enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 };

__GPUPROOF_NARROW_CONVERSIONS(6, 8, (__nv_fp6_interpretation_t format, cudaRoundMode mode), format,
                              mode)
__GPUPROOF_NARROW_TYPES(6, e2m3, __NV_E2M3, __NV_E2M3, cudaRoundNearest)
__GPUPROOF_NARROW_TYPES(6, e3m2, __NV_E3M2, __NV_E3M2, cudaRoundNearest)
