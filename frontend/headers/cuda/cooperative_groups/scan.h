// Scans over a tile or a coalesced group. They order no memory.
#pragma once

#include "reduce.h"

namespace cooperative_groups {

template <class Group, class T, class Operator = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Operator combine = {}) {
  return __gpuproof_combine<Group::__kind, __gpuproof_scan>(group.__members, value, combine);
}

template <class Operator, class Group, class T>
__device__ T __to_exclusive(const Group &group, T inclusive, T value) {
  if constexpr (__gpuproof_is_integer_sum<T, Operator>()) {
    return __gpuproof_without(inclusive, value);
  } else {
    const T previous = group.shfl_up(inclusive, 1);
    return group.thread_rank() == 0 ? T() : previous;
  }
}

template <class Group, class T, class Operator = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Operator combine = {}) {
  return __to_exclusive<Operator>(group, inclusive_scan(group, value, combine), value);
}

// The group's last thread combines the total into an atomic, and all get its old value.
template <class Group, class Atomic, class T, class Operator>
__device__ T __claim(const Group &group, Atomic &target, T inclusive, Operator &combine) {
  T old = T();
  if (group.thread_rank() == group.size() - 1)
    old = __update(target, inclusive, combine);
  return group.shfl(old, group.size() - 1);
}

template <class Group, class Atomic, class T, class Operator = plus<T>>
__device__ T inclusive_scan_update(const Group &group, Atomic &&target, T value,
                                   Operator combine = {}) {
  const T inclusive = inclusive_scan(group, value, combine);
  return combine(__claim(group, target, inclusive, combine), inclusive);
}
template <class Group, class Atomic, class T, class Operator = plus<T>>
__device__ T exclusive_scan_update(const Group &group, Atomic &&target, T value,
                                   Operator combine = {}) {
  const T inclusive = inclusive_scan(group, value, combine);
  const T old = __claim(group, target, inclusive, combine);
  const T result = combine(old, __to_exclusive<Operator>(group, inclusive, value));
  // A tile of several warps gives its first thread the old value as it is.
  return group.size() > 32 && group.thread_rank() == 0 ? old : result;
}

} // namespace cooperative_groups
