// Scans over a tile or a coalesced group. They order no memory.
#pragma once

#include "reduce.h"

namespace cooperative_groups {

template <class Group, class T, class Operator = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Operator combine = {}) {
  return __gpuproof_combine<Group::__kind, __gpuproof_scan>(group.__members, value, combine);
}

template <class Group, class T, class Operator = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Operator combine = {}) {
  const T inclusive = inclusive_scan(group, value, combine);
  if constexpr (__gpuproof_is_integer_sum<T, Operator>()) {
    return __gpuproof_without(inclusive, value);
  } else {
    const T previous = group.shfl_up(inclusive, 1);
    return group.thread_rank() == 0 ? T() : previous;
  }
}

// The group's last thread adds the total to an atomic, and each result starts from its old value.
template <class Group, class Atomic, class T>
__device__ T inclusive_scan_update(const Group &group, Atomic &&target, T value, plus<T> = {}) {
  const T inclusive = inclusive_scan(group, value);
  T old = T();
  if (group.thread_rank() == group.size() - 1)
    old = target.template __update<__gpuproof_on<T>::add>(inclusive, 0);
  return group.shfl(old, group.size() - 1) + inclusive;
}
template <class Group, class Atomic, class T>
__device__ T exclusive_scan_update(const Group &group, Atomic &&target, T value, plus<T> = {}) {
  return inclusive_scan_update(group, target, value) - value;
}

} // namespace cooperative_groups
