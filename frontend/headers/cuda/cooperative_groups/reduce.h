// Reduction over a tile or a coalesced group. It orders no memory.
#pragma once

#include "../cooperative_groups.h"
#include "../gpuproof/Combine.h"

namespace cooperative_groups {

#define __GPUPROOF_OPERATION(name, known, result)                                                  \
  template <class T> struct name : __gpuproof_known_operator<__gpuproof_known::known> {            \
    __device__ T operator()(T a, T b) const { return result; }                                     \
  };
__GPUPROOF_OPERATION(plus, add, a + b)
__GPUPROOF_OPERATION(less, min, b < a ? b : a)
__GPUPROOF_OPERATION(greater, max, a < b ? b : a)
__GPUPROOF_OPERATION(bit_and, bitAnd, (a & b))
__GPUPROOF_OPERATION(bit_or, bitOr, a | b)
__GPUPROOF_OPERATION(bit_xor, bitXor, a ^ b)
#undef __GPUPROOF_OPERATION

template <class Group, class T, class Operator>
__device__ auto reduce(const Group &group, T value, Operator combine)
    -> __gpuproof_plain<decltype(combine(value, value))> {
  return __gpuproof_combine<Group::__kind, __gpuproof_reduce,
                            __gpuproof_plain<decltype(combine(value, value))>>(group.__members,
                                                                               value, combine);
}

// The result goes to an atomic with a relaxed update.
template <class Group, class Atomic, class T, template <class> class Operator, class U>
__device__ void reduce_update_async(const Group &group, Atomic &&target, T value,
                                    Operator<U> combine) {
  const U result = reduce(group, value, combine);
  if (group.thread_rank() == 0)
    target.template __update<__gpuproof_operation_of<U>((Operator<U> *)nullptr)>(result, 0);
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
