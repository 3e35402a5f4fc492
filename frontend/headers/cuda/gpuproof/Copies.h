// What the library's asynchronous copies share.
#pragma once

#include "../cooperative_groups.h"

#ifdef __GPUPROOF_READS_CCCL
#include <cuda/barrier>
#else
namespace cuda {

template <size_t Alignment> struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;
  explicit constexpr aligned_size_t(size_t value) : value(value) {}
  constexpr operator size_t() const { return value; }
};

} // namespace cuda
#endif

// The size of a copy, as a number or with a promise of its alignment.
struct __gpuproof_copy_size {
  size_t __bytes;
  unsigned __alignment = 1;
  template <class Number> __device__ __gpuproof_copy_size(Number bytes) : __bytes(bytes) {}
  template <size_t Alignment>
  __device__ __gpuproof_copy_size(cuda::aligned_size_t<Alignment> size)
      : __bytes(size.value), __alignment(Alignment) {
    __gpuproof_check_aligned_size(__bytes, Alignment);
  }
  __device__ operator size_t() const { return __bytes; }
  __device__ void __check(const void *to, const void *from) const {
    __gpuproof_check_alignment(to, __alignment);
    __gpuproof_check_alignment(from, __alignment);
  }
};

// The caller alone, in the place of a group.
struct __gpuproof_alone {};

template <__gpuproof_completion Completion>
__device__ void __gpuproof_copy(__gpuproof_alone, void *to, const void *from,
                                __gpuproof_copy_size bytes, void *mbarrier = nullptr) {
  bytes.__check(to, from);
  if constexpr (Completion == __gpuproof_phase)
    __gpuproof_mbarrier_arrive(mbarrier, 0, bytes);
  __gpuproof_async_copy(Completion, __gpuproof_library, to, from, bytes, bytes, mbarrier);
}

// Which thread of the group copies which byte is unspecified.
template <__gpuproof_completion Completion>
__device__ void __gpuproof_copy(const cooperative_groups::thread_group &group, void *to,
                                const void *from, __gpuproof_copy_size bytes,
                                void *mbarrier = nullptr) {
  if (group.__members == 1 && group.__team == __gpuproof_tile)
    return __gpuproof_copy<Completion>(__gpuproof_alone(), to, from, bytes, mbarrier);
  bytes.__check(to, from);
  if (group.__team == __gpuproof_block)
    __gpuproof_agree(__gpuproof_block, 0, to, from, bytes);
  else if (group.__team == __gpuproof_tile)
    __gpuproof_agree(__gpuproof_tile, group.__members, to, from, bytes);
  else
    __gpuproof_unsupported("an asynchronous copy by a group that is no block or tile");
  if constexpr (Completion == __gpuproof_phase)
    if (group.thread_rank() == 0)
      __gpuproof_mbarrier_arrive(mbarrier, 0, bytes);
  __gpuproof_cooperative_async_copy(Completion, __gpuproof_library, to, from, bytes,
                                    group.__members, mbarrier);
}
