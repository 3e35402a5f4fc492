// What the lanes of a warp do together. Only `__syncwarp` orders memory.
//
// CUDA C++ Programming Guide: "Warp Vote Functions", "Warp Match Functions", "Warp Reduce
// Functions" and "Warp Shuffle Functions".
#pragma once

#include "Language.h"

template <__gpuproof_group_kind Team, __gpuproof_collective_kind Kind, class T>
__device__ T __gpuproof_shuffle(unsigned members, T value, unsigned source, unsigned width) {
  // `shfl.sync` reads five bits of its distance or lane mask.
  if (Team <= __gpuproof_tile && Kind != __gpuproof_from_lane && width <= 32)
    source %= 32;
  __gpuproof_shuffle_object(&value, sizeof(T), alignof(T), Team, Kind, members, source, width);
  return value;
}

// A value of the same type that comes from other threads, and is not computed.
template <class T> __device__ T __gpuproof_obscured(T value) {
  __gpuproof_uncomputed_object(&value, sizeof(T), alignof(T));
  return value;
}

template <__gpuproof_group_kind Team, __gpuproof_operation Operation, class T>
__device__ T __gpuproof_reduced(unsigned members, T value) {
  return __gpuproof_collective<T>(Team, __gpuproof_reduce, Operation, members, value);
}

template <__gpuproof_group_kind Team, __gpuproof_collective_kind Kind, class T>
__device__ unsigned __gpuproof_lanes_with(unsigned members, T value) {
  return __gpuproof_collective<unsigned>(Team, Kind, __gpuproof_add, members, value);
}

template <__gpuproof_group_kind Team, class T>
__device__ unsigned __gpuproof_match_all(unsigned members, T value, int &areAlike) {
  const unsigned alike = __gpuproof_lanes_with<Team, __gpuproof_match>(members, value);
  areAlike = alike == __gpuproof_lanes_with<Team, __gpuproof_ballot>(members, true);
  return alike * areAlike;
}

// The operations that depend on the type of their operands.
template <class T> struct __gpuproof_on {
  static constexpr bool isFloat = __is_floating_point(T);
  static constexpr __gpuproof_operation add = isFloat ? __gpuproof_float_add : __gpuproof_add,
                                        min = isFloat          ? __gpuproof_float_min
                                              : __is_signed(T) ? __gpuproof_signed_min
                                                               : __gpuproof_unsigned_min,
                                        max = isFloat          ? __gpuproof_float_max
                                              : __is_signed(T) ? __gpuproof_signed_max
                                                               : __gpuproof_unsigned_max;
};

__GPUPROOF_DEVICE void __syncwarp(unsigned mask = 0xffffffff) {
  __gpuproof_barrier(__gpuproof_lanes, mask);
}
__GPUPROOF_DEVICE unsigned __activemask() { return __gpuproof_active_lanes(); }

// The library has overloads for the short floats, and promotes what is narrower than an `int`.
template <class T, bool = __is_class(T)> struct __gpuproof_promotion {
  using type = T;
};
template <class T> struct __gpuproof_promotion<T, false> {
  using type = decltype(+T());
};
template <class T> using __gpuproof_promoted = typename __gpuproof_promotion<T>::type;

// The forms without a mask are from before sm_70.
#define __GPUPROOF_SHUFFLE(name, kind)                                                             \
  template <class T> __device__ auto name(T value, int, int = 32) -> decltype(+value) {            \
    return __gpuproof_uncomputed(+value);                                                          \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ __gpuproof_promoted<T> name##_sync(unsigned mask, T value, int source,                \
                                                int width = 32) {                                  \
    return __gpuproof_shuffle<__gpuproof_lanes, kind, __gpuproof_promoted<T>>(mask, value, source, \
                                                                              width);              \
  }

__GPUPROOF_SHUFFLE(__shfl, __gpuproof_from_lane)
__GPUPROOF_SHUFFLE(__shfl_up, __gpuproof_from_below)
__GPUPROOF_SHUFFLE(__shfl_down, __gpuproof_from_above)
__GPUPROOF_SHUFFLE(__shfl_xor, __gpuproof_from_xor)
#undef __GPUPROOF_SHUFFLE

// The caller's own vote counts.
__GPUPROOF_DEVICE int __any(int vote) { return vote || __gpuproof_uncomputed<int>(); }
__GPUPROOF_DEVICE int __all(int vote) { return vote && __gpuproof_uncomputed<int>(); }
__GPUPROOF_DEVICE unsigned __ballot(int vote) { return __gpuproof_uncomputed<unsigned>(vote); }

__GPUPROOF_DEVICE int __any_sync(unsigned mask, int vote) {
  return __gpuproof_reduced<__gpuproof_lanes, __gpuproof_or>(mask, vote != 0);
}
__GPUPROOF_DEVICE int __all_sync(unsigned mask, int vote) {
  return __gpuproof_reduced<__gpuproof_lanes, __gpuproof_and>(mask, vote != 0);
}
__GPUPROOF_DEVICE int __uni_sync(unsigned mask, int vote) {
  return __any_sync(mask, vote) == __all_sync(mask, vote);
}
__GPUPROOF_DEVICE unsigned __ballot_sync(unsigned mask, int vote) {
  return __gpuproof_lanes_with<__gpuproof_lanes, __gpuproof_ballot>(mask, vote != 0);
}

template <class T> __device__ unsigned __match_any_sync(unsigned mask, T value) {
  return __gpuproof_lanes_with<__gpuproof_lanes, __gpuproof_match>(mask, +value);
}
template <class T> __device__ unsigned __match_all_sync(unsigned mask, T value, int *areAlike) {
  return __gpuproof_match_all<__gpuproof_lanes>(mask, +value, *areAlike);
}

#define __GPUPROOF_REDUCE(name, T, operation)                                                      \
  __GPUPROOF_DEVICE T __reduce_##name##_sync(unsigned mask, T value) {                             \
    return __gpuproof_reduced<__gpuproof_lanes, operation>(mask, value);                           \
  }

__GPUPROOF_REDUCE(add, int, __gpuproof_add)
__GPUPROOF_REDUCE(min, int, __gpuproof_signed_min)
__GPUPROOF_REDUCE(max, int, __gpuproof_signed_max)
__GPUPROOF_REDUCE(add, unsigned, __gpuproof_add)
__GPUPROOF_REDUCE(min, unsigned, __gpuproof_unsigned_min)
__GPUPROOF_REDUCE(max, unsigned, __gpuproof_unsigned_max)
__GPUPROOF_REDUCE(and, unsigned, __gpuproof_and)
__GPUPROOF_REDUCE(or, unsigned, __gpuproof_or)
__GPUPROOF_REDUCE(xor, unsigned, __gpuproof_xor)
#undef __GPUPROOF_REDUCE
