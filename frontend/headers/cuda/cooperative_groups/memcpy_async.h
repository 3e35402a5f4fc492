// Asynchronous copies by a cooperative group. Each is a `cp.async` group of its own.
//
// CUDA C++ Programming Guide: "memcpy_async" and "wait and wait_prior".
#pragma once

#include "../cuda_pipeline.h"
#include "../gpuproof/Copies.h"

namespace cooperative_groups {

template <class Group>
__device__ void memcpy_async(const Group &group, void *to, const void *from,
                             __gpuproof_copy_size bytes) {
  __gpuproof_copy<__gpuproof_group>(group, to, from, bytes);
  __gpuproof_commit_group(__gpuproof_group);
}
template <class Group, class T>
__device__ void memcpy_async(const Group &group, T *to, size_t toCount, const T *from,
                             size_t fromCount) {
  memcpy_async(group, to, from, __builtin_elementwise_min(toCount, fromCount) * sizeof(T));
}

template <unsigned Newest, class Group> __device__ void wait_prior(const Group &group) {
  __gpuproof_wait_prior(Newest);
  group.sync();
}
template <class Group> __device__ void wait(const Group &group) { wait_prior<0>(group); }

} // namespace cooperative_groups
