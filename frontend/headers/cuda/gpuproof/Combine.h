// Reductions and scans with any operator, for cooperative groups and CUB.
#pragma once

#include "../gpuproof_cuda.h"

// An operator that the verifier knows derives from one of these. It takes operands of one type, or
// with `void` of any.
enum class __gpuproof_known { add, min, max, bitAnd, bitOr, bitXor };
template <__gpuproof_known, class Operand> struct __gpuproof_known_operator {};

// What the operator does to a `T`, or `__gpuproof_load` if that is not known.
template <class T> constexpr __gpuproof_operation __gpuproof_operation_of(const void *) {
  return __gpuproof_load;
}
template <class T, __gpuproof_known K, class Operand,
          __gpuproof_if<__is_arithmetic(T) && !__is_same(T, bool) &&
                            (__is_void(Operand) || __is_same(Operand, T)),
                        int> = 0>
constexpr __gpuproof_operation
__gpuproof_operation_of(const __gpuproof_known_operator<K, Operand> *) {
  return K == __gpuproof_known::add      ? __gpuproof_on<T>::add
         : K == __gpuproof_known::min    ? __gpuproof_on<T>::min
         : K == __gpuproof_known::max    ? __gpuproof_on<T>::max
         : K == __gpuproof_known::bitAnd ? __gpuproof_and
         : K == __gpuproof_known::bitOr  ? __gpuproof_or
                                         : __gpuproof_xor;
}

// The value of the team's first thread.
template <__gpuproof_group_kind Team, class T>
__device__ T __gpuproof_first(unsigned members, T value) {
  constexpr bool isMask = Team == __gpuproof_lanes;
  return __gpuproof_shuffle<Team, __gpuproof_from_lane>(
      members, value, isMask ? __builtin_ctz(members) : 0, isMask ? 32 : members);
}

// An operator of the user's is applied once, to values of which nothing is known, so that whatever
// it accesses is checked. The result is not computed.
template <class T, class Operator> __device__ T __gpuproof_some_result(T value, Operator &combine) {
  T a = __gpuproof_obscured(value), b = __gpuproof_obscured(value);
  return __gpuproof_obscured<T>(combine(a, b));
}

// A reduction gives all threads one value.
template <__gpuproof_group_kind Team, __gpuproof_collective_kind Kind, class T, class Operator>
__device__ T __gpuproof_combine(unsigned members, T value, Operator &combine) {
  constexpr __gpuproof_operation operation = __gpuproof_operation_of<T>((Operator *)nullptr);
  if constexpr (operation != __gpuproof_load) {
    return __gpuproof_collective<T>(Team, Kind, operation, members, value);
  } else {
    const T result = __gpuproof_some_result(value, combine);
    if constexpr (Kind == __gpuproof_reduce)
      return __gpuproof_first<Team>(members, result);
    __gpuproof_agree(Team, members);
    return result;
  }
}

template <class T, class Operator> constexpr bool __gpuproof_is_integer_sum() {
  return __gpuproof_operation_of<T>((Operator *)nullptr) == __gpuproof_add;
}

// `sum - part` without signed overflow.
template <class T> __device__ T __gpuproof_without(T sum, T part) {
  using Unsigned = __gpuproof_unsigned<T>;
  return T(Unsigned(sum) - Unsigned(part));
}
