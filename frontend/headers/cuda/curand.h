// The common part of cuRAND's host API, which is only declared.
#pragma once

#include "gpuproof_cuda.h"
#include "library_types.h"

typedef struct curandGenerator_st *curandGenerator_t;

// clang-format off
typedef enum curandStatus {
  CURAND_STATUS_SUCCESS, CURAND_STATUS_VERSION_MISMATCH = 100, CURAND_STATUS_NOT_INITIALIZED,
  CURAND_STATUS_ALLOCATION_FAILED, CURAND_STATUS_TYPE_ERROR, CURAND_STATUS_OUT_OF_RANGE,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE, CURAND_STATUS_DOUBLE_PRECISION_REQUIRED,
  CURAND_STATUS_LAUNCH_FAILURE = 201, CURAND_STATUS_PREEXISTING_FAILURE,
  CURAND_STATUS_INITIALIZATION_FAILED, CURAND_STATUS_ARCH_MISMATCH,
  CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;
typedef enum curandRngType {
  CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A = 121,
  CURAND_RNG_PSEUDO_MTGP32 = 141, CURAND_RNG_PSEUDO_MT19937, CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
  CURAND_RNG_QUASI_DEFAULT = 200, CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32,
  CURAND_RNG_QUASI_SOBOL64, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64
} curandRngType_t;
typedef enum curandOrdering {
  CURAND_ORDERING_PSEUDO_BEST = 100, CURAND_ORDERING_PSEUDO_DEFAULT, CURAND_ORDERING_PSEUDO_SEEDED,
  CURAND_ORDERING_QUASI_DEFAULT = 201
} curandOrdering_t;
// clang-format on
#define CURAND_H_

typedef curandStatus_t __gpuproof_curand(__GPUPROOF_UNCHECKED);
__gpuproof_curand curandCreateGenerator, curandCreateGeneratorHost, curandDestroyGenerator,
    curandSetStream, curandSetPseudoRandomGeneratorSeed, curandSetGeneratorOffset,
    curandSetGeneratorOrdering, curandSetQuasiRandomGeneratorDimensions, curandGenerateSeeds,
    curandGenerate, curandGenerateLongLong, curandGenerateUniform, curandGenerateUniformDouble,
    curandGenerateNormal, curandGenerateNormalDouble, curandGenerateLogNormal,
    curandGenerateLogNormalDouble, curandGeneratePoisson;
