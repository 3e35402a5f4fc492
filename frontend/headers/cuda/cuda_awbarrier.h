// The toolkit's class for an mbarrier, which is older than `cuda::barrier`.
#pragma once

#include "cuda_awbarrier_primitives.h"

namespace nvcuda {
namespace experimental {

class awbarrier {
public:
  struct arrival_token {
    __mbarrier_token_t __parity;
    // Not modelled.
    __device__ unsigned pending_count() const;
  };

  awbarrier() = default;
  awbarrier(const awbarrier &) = delete;

  __device__ arrival_token arrive() { return {__mbarrier_arrive(&__state)}; }
  __device__ void wait(arrival_token token) { __gpuproof_mbarrier_wait(&__state, token.__parity); }
  __device__ void arrive_and_wait() { wait(arrive()); }
  __device__ bool try_wait_parity(bool parity, unsigned) {
    return __gpuproof_mbarrier_test(&__state, parity);
  }
  __device__ bool try_wait(arrival_token token, unsigned time) {
    return try_wait_parity(token.__parity, time);
  }
  __device__ bool timed_wait_parity(bool parity, unsigned time) {
    return try_wait_parity(parity, time);
  }
  __device__ bool timed_wait(arrival_token token, unsigned time) { return try_wait(token, time); }
  static constexpr unsigned max() { return (1 << 14) - 1; }
  // Not modelled.
  __device__ arrival_token arrive_and_drop();

  __mbarrier_t __state;
};

__GPUPROOF_DEVICE void init(awbarrier *barrier, unsigned arrivals) {
  __mbarrier_init(&barrier->__state, arrivals);
}
__GPUPROOF_DEVICE void inval(awbarrier *barrier) { __mbarrier_inval(&barrier->__state); }

} // namespace experimental
} // namespace nvcuda
