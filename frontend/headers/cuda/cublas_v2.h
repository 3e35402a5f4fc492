// The common part of cuBLAS. It is only declared: host code is parsed, never run.
#pragma once

#include "cuComplex.h"
#include "library_types.h"

#ifdef __cplusplus
#include "cuda_bf16.h"
#endif

#define CUBLAS_API_H_

// clang-format off
typedef enum {
  CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7, CUBLAS_STATUS_ARCH_MISMATCH, CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13, CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR
} cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum {
  CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH
} cublasMath_t;
typedef enum { CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99 } cublasGemmAlgo_t;
typedef enum {
  CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_32I = 72, CUBLAS_COMPUTE_32F_FAST_16F = 74, CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;
// clang-format on

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;

// The parameters matter to no kernel.
typedef cublasStatus_t __gpuproof_cublas(__GPUPROOF_UNCHECKED);
const char *cublasGetStatusString(cublasStatus_t), *cublasGetStatusName(cublasStatus_t);
__gpuproof_cublas cublasCreate, cublasDestroy, cublasSetStream, cublasGetStream, cublasSetMathMode,
    cublasSetPointerMode, cublasSetWorkspace, cublasSetVector, cublasGetVector, cublasSetMatrix,
    cublasGetMatrix, cublasGemmEx, cublasGemmBatchedEx, cublasGemmStridedBatchedEx, cublasSgemmEx,
    cublasIsamax, cublasIdamax;
#define __GPUPROOF_BLAS(T)                                                                         \
  __gpuproof_cublas cublas##T##asum, cublas##T##axpy, cublas##T##copy, cublas##T##dot,             \
      cublas##T##nrm2, cublas##T##scal, cublas##T##swap, cublas##T##gemv, cublas##T##ger,          \
      cublas##T##geam, cublas##T##gemm, cublas##T##gemmBatched, cublas##T##gemmStridedBatched,     \
      cublas##T##syrk, cublas##T##trsm, cublas##T##trsmBatched, cublas##T##getrfBatched;
__GPUPROOF_BLAS(H)
__GPUPROOF_BLAS(S)
__GPUPROOF_BLAS(D)
__GPUPROOF_BLAS(C)
__GPUPROOF_BLAS(Z)
#undef __GPUPROOF_BLAS
