// The C interface to mbarriers. A token is the parity of its phase.
//
// CUDA C++ Programming Guide: "Memory Barrier Primitives Interface".
#pragma once

#include "gpuproof_cuda.h"

typedef unsigned long __mbarrier_t, __mbarrier_token_t;

__GPUPROOF_ANYWHERE unsigned __mbarrier_maximum_count() { return (1 << 14) - 1; }
__GPUPROOF_DEVICE void __mbarrier_init(__mbarrier_t *barrier, unsigned arrivals) {
  __gpuproof_mbarrier_init(barrier, arrivals);
}
__GPUPROOF_DEVICE void __mbarrier_inval(__mbarrier_t *barrier) {
  __gpuproof_touch(barrier, 8, true);
}
__GPUPROOF_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier) {
  return __gpuproof_mbarrier_arrive(barrier, 1, 0);
}
__GPUPROOF_DEVICE bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token) {
  return __gpuproof_mbarrier_test(barrier, token);
}
__GPUPROOF_DEVICE bool __mbarrier_try_wait(__mbarrier_t *barrier, __mbarrier_token_t token,
                                           unsigned) {
  return __gpuproof_mbarrier_test(barrier, token);
}
__GPUPROOF_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool parity) {
  return __gpuproof_mbarrier_test(barrier, parity);
}
__GPUPROOF_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t *barrier, bool parity, unsigned) {
  return __gpuproof_mbarrier_test(barrier, parity);
}

// Not modelled.
__device__ __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *);
__device__ unsigned __mbarrier_token_pending_count(__mbarrier_token_t);
