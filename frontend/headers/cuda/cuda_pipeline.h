// The C interface to `cp.async`. CUDA C++ Programming Guide: "Pipeline Primitives Interface".
#pragma once

#include "cuda_awbarrier.h"

__GPUPROOF_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t bytes,
                                               size_t zeros = 0) {
  __gpuproof_async_copy(__gpuproof_group, __gpuproof_cp_async, to, from, bytes, bytes - zeros,
                        nullptr);
}
__GPUPROOF_DEVICE void __pipeline_commit() { __gpuproof_commit_group(__gpuproof_group); }
__GPUPROOF_DEVICE void __pipeline_wait_prior(size_t newest) { __gpuproof_wait_prior(newest); }

// Not modelled.
__device__ void __pipeline_arrive_on(__mbarrier_t *);

// The toolkit's class for the same, which is older than `cuda::pipeline`.
namespace nvcuda {
namespace experimental {

class pipeline {
public:
  pipeline() = default;
  pipeline(const pipeline &) = delete;

  __device__ size_t commit() {
    __pipeline_commit();
    return __batches++;
  }
  __device__ void commit_and_wait() {
    commit();
    wait_prior<0>();
  }
  __device__ void wait(size_t batch) {
    __pipeline_wait_prior(__batches > batch ? __batches - batch : 0);
  }
  template <unsigned Newest> __device__ void wait_prior() { __pipeline_wait_prior(Newest); }
  // Not modelled.
  template <class Barrier> __device__ void arrive_on(Barrier &);

private:
  size_t __batches = 0;
};

template <size_t Count, class T> __device__ auto segment(T *start) -> T (*)[Count] {
  return (T(*)[Count])start;
}

template <class T> __device__ void memcpy_async(T &to, const T &from, pipeline &) {
  __gpuproof_async_copy(__gpuproof_group, __gpuproof_library, &to, &from, sizeof(T), sizeof(T),
                        nullptr);
}
template <class T, size_t To, size_t From>
__device__ void memcpy_async(T (*to)[To], const T (*from)[From], pipeline &) {
  __gpuproof_async_copy(__gpuproof_group, __gpuproof_library, to, from, sizeof(*to), sizeof(*from),
                        nullptr);
}

} // namespace experimental
} // namespace nvcuda
