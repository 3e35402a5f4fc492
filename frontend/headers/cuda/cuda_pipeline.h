// The C interface to `cp.async`. CUDA C++ Programming Guide: "Pipeline Primitives Interface".
#pragma once

#include "cuda_awbarrier_primitives.h"

__GPUPROOF_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t bytes,
                                               size_t zeros = 0) {
  __gpuproof_transfer(__gpuproof_group, false, to, from, bytes, bytes - zeros, nullptr);
}
__GPUPROOF_DEVICE void __pipeline_commit() { __gpuproof_commit(__gpuproof_group); }
__GPUPROOF_DEVICE void __pipeline_wait_prior(size_t newest) {
  __gpuproof_await_groups(__gpuproof_group, newest);
}

// Not modelled.
__device__ void __pipeline_arrive_on(__mbarrier_t *);
