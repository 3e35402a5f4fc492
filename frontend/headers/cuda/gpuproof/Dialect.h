// What lets one text declare the host's APIs for both C and C++.
#pragma once

#ifdef __cplusplus
#define __GPUPROOF_BEGIN_C extern "C" {
#define __GPUPROOF_END_C }
#define __GPUPROOF_DEFAULT(value) = value
// The parameters of a function that takes any arguments.
#define __GPUPROOF_UNCHECKED ...
// What a function returns for a structure with these members.
#define __GPUPROOF_MADE(type, ...) {__VA_ARGS__}
#define __GPUPROOF_CONSTEXPR constexpr
#define __GPUPROOF_ANYWHERE __attribute__((host, device)) inline
#else
#include <stddef.h>
#define __GPUPROOF_BEGIN_C
#define __GPUPROOF_END_C
#define __GPUPROOF_DEFAULT(value)
#define __GPUPROOF_UNCHECKED
#define __GPUPROOF_MADE(type, ...)                                                                 \
  (type) { __VA_ARGS__ }
#define __GPUPROOF_CONSTEXPR static inline
#define __GPUPROOF_ANYWHERE static inline
#endif
