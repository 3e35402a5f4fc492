// Reduction over a tile or a coalesced group. It orders no memory.
#pragma once

#include "../cooperative_groups.h"
#include "../cuda/atomic"
#include "../gpuproof/Combine.h"

namespace cooperative_groups {

#define __GPUPROOF_OPERATION(name, known, result)                                                  \
  template <class T> struct name : __gpuproof_known_operator<__gpuproof_known::known, T> {         \
    __device__ T operator()(T a, T b) const { return result; }                                     \
  };
__GPUPROOF_OPERATION(plus, add, a + b)
__GPUPROOF_OPERATION(less, min, b < a ? b : a)
__GPUPROOF_OPERATION(greater, max, a < b ? b : a)
__GPUPROOF_OPERATION(bit_and, bitAnd, (a & b))
__GPUPROOF_OPERATION(bit_or, bitOr, a | b)
__GPUPROOF_OPERATION(bit_xor, bitXor, a ^ b)
#undef __GPUPROOF_OPERATION

// Partners combine their two values in opposite orders, so lanes end alike only if the operator
// commutes.
template <unsigned Distance, class Tile, class T, class Operator>
__device__ T __butterfly(const Tile &tile, T value, Operator &combine) {
  if constexpr (Distance == 0)
    return value;
  else
    return __butterfly<Distance / 2>(tile, T(combine(value, tile.shfl_xor(value, Distance))),
                                     combine);
}

template <class Group, class Value, class Operator>
__device__ auto reduce(const Group &group, Value value, Operator combine)
    -> __gpuproof_plain<decltype(combine(value, value))> {
  using T = __gpuproof_plain<decltype(combine(value, value))>;
  constexpr __gpuproof_operation operation = __gpuproof_operation_of<T>((Operator *)nullptr);
  // `less` and `greater` keep their first operand if either is a NaN, so they do not commute.
  if constexpr (operation != __gpuproof_load &&
                (!__is_floating_point(T) || operation == __gpuproof_on<T>::add)) {
    return __gpuproof_combine<Group::__kind, __gpuproof_reduce, T>(group.__members, value, combine);
  } else if constexpr (Group::__kind == __gpuproof_lanes) {
    // A whole warp makes a butterfly, and fewer lanes take the result from one of them.
    const T own = __gpuproof_some_result<T>(value, combine), first = group.shfl(own, 0);
    return group.__members == ~0u ? own : first;
  } else if constexpr (Group::size() <= 32) {
    return __butterfly<Group::size() / 2, Group, T>(group, value, combine);
  } else {
    // Each warp takes its result from one lane of a butterfly over the warps.
    __gpuproof_agree(__gpuproof_tile, Group::size());
    return __gpuproof_first<__gpuproof_tile>(32, __gpuproof_some_result<T>(value, combine));
  }
}

// A relaxed update of an atomic, which gives its old value. With an operator of the user's it is a
// loop that compares and swaps, and what that stores is not computed.
template <class Atomic, class T, class Operator>
__device__ T __update(Atomic &target, T value, Operator &combine) {
  constexpr __gpuproof_operation operation = __gpuproof_operation_of<T>((Operator *)nullptr);
  if constexpr (operation != __gpuproof_load)
    return target.template __update<operation>(value, 0);
  else
    return target.template __update<__gpuproof_exchange>(__gpuproof_some_result(value, combine), 0);
}

template <class Group, class Atomic, class T, class Operator>
__device__ void reduce_update_async(const Group &group, Atomic &&target, T value,
                                    Operator combine) {
  const auto result = reduce(group, value, combine);
  if (group.thread_rank() == 0)
    __update(target, result, combine);
}
template <class Group, class Atomic, class T, class Operator>
__device__ void reduce_store_async(const Group &group, Atomic &&target, T value, Operator combine) {
  const auto result = reduce(group, value, combine);
  if (group.thread_rank() != 0)
    return;
  if constexpr (__is_pointer(__gpuproof_plain<Atomic>))
    *target = result;
  else
    target.template __update<__gpuproof_store>(result, 0);
}

} // namespace cooperative_groups
