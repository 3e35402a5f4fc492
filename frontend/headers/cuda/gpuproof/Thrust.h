// Thrust's algorithms. They are only declared, so that the host code around a launch compiles.
#pragma once

#include "ThrustIterators.h"

#define THRUST_VERSION 300001
#define THRUST_MAJOR_VERSION 3
#define THRUST_MINOR_VERSION 0
#define THRUST_SUBMINOR_VERSION 1
#define THRUST_DEVICE_SYSTEM_CUDA 1
#ifndef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CUDA
#endif

namespace thrust {

struct __policy {
  __host__ __device__ __policy on(cudaStream_t) const;
  template <class Allocator> __policy operator()(Allocator &&) const;
};
constexpr __policy seq{}, host{}, device{};
namespace cuda {
constexpr __policy par{}, par_nosync{};
}

namespace system {
struct system_error : std::runtime_error {
  using runtime_error::runtime_error;
};
} // namespace system
using system::system_error;

// The arguments of an algorithm, less the policy that may come first.
template <class... A> struct __operands {
  typedef tuple<A...> type;
};
template <class... A> struct __operands<__policy, A...> : __operands<A...> {};
template <class... A> constexpr size_t __count = std::tuple_size<typename __operands<A...>::type>();
template <size_t Index, class... A>
using __argument = typename std::tuple_element<Index, typename __operands<A...>::type>::type;
template <size_t First, size_t Second, class... A>
using __arguments = pair<__argument<First, A...>, __argument<Second, A...>>;
// The type of the initial value, or else of the elements.
template <class... A>
using __reduced =
    __gpuproof_either<(__count<A...> > 2), __argument<(__count<A...> > 2 ? 2 : 0), A...>,
                      __value<__argument<0, A...>>>;

// One template stands for all overloads.
#define __GPUPROOF_ALGORITHM(name, ...)                                                            \
  template <class... A> __host__ __device__ __VA_ARGS__ name(A...);
__GPUPROOF_ALGORITHM(sort, void)
__GPUPROOF_ALGORITHM(stable_sort, void)
__GPUPROOF_ALGORITHM(sort_by_key, void)
__GPUPROOF_ALGORITHM(stable_sort_by_key, void)
__GPUPROOF_ALGORITHM(fill, void)
__GPUPROOF_ALGORITHM(sequence, void)
__GPUPROOF_ALGORITHM(tabulate, void)
__GPUPROOF_ALGORITHM(generate, void)
__GPUPROOF_ALGORITHM(replace, void)
__GPUPROOF_ALGORITHM(replace_if, void)
__GPUPROOF_ALGORITHM(reverse, void)
__GPUPROOF_ALGORITHM(scatter, void)
__GPUPROOF_ALGORITHM(scatter_if, void)
__GPUPROOF_ALGORITHM(uninitialized_fill, void)
__GPUPROOF_ALGORITHM(is_sorted, bool)
__GPUPROOF_ALGORITHM(equal, bool)
__GPUPROOF_ALGORITHM(all_of, bool)
__GPUPROOF_ALGORITHM(any_of, bool)
__GPUPROOF_ALGORITHM(none_of, bool)
__GPUPROOF_ALGORITHM(count, ptrdiff_t)
__GPUPROOF_ALGORITHM(count_if, ptrdiff_t)
__GPUPROOF_ALGORITHM(distance, ptrdiff_t)
__GPUPROOF_ALGORITHM(for_each, __argument<0, A...>)
__GPUPROOF_ALGORITHM(for_each_n, __argument<0, A...>)
__GPUPROOF_ALGORITHM(fill_n, __argument<0, A...>)
__GPUPROOF_ALGORITHM(generate_n, __argument<0, A...>)
__GPUPROOF_ALGORITHM(find, __argument<0, A...>)
__GPUPROOF_ALGORITHM(find_if, __argument<0, A...>)
__GPUPROOF_ALGORITHM(find_if_not, __argument<0, A...>)
__GPUPROOF_ALGORITHM(min_element, __argument<0, A...>)
__GPUPROOF_ALGORITHM(max_element, __argument<0, A...>)
__GPUPROOF_ALGORITHM(remove, __argument<0, A...>)
__GPUPROOF_ALGORITHM(remove_if, __argument<0, A...>)
__GPUPROOF_ALGORITHM(unique, __argument<0, A...>)
__GPUPROOF_ALGORITHM(partition, __argument<0, A...>)
__GPUPROOF_ALGORITHM(stable_partition, __argument<0, A...>)
__GPUPROOF_ALGORITHM(copy, __argument<2, A...>)
__GPUPROOF_ALGORITHM(copy_n, __argument<2, A...>)
__GPUPROOF_ALGORITHM(reverse_copy, __argument<2, A...>)
__GPUPROOF_ALGORITHM(unique_copy, __argument<2, A...>)
__GPUPROOF_ALGORITHM(remove_copy, __argument<2, A...>)
__GPUPROOF_ALGORITHM(inclusive_scan, __argument<2, A...>)
__GPUPROOF_ALGORITHM(exclusive_scan, __argument<2, A...>)
__GPUPROOF_ALGORITHM(adjacent_difference, __argument<2, A...>)
__GPUPROOF_ALGORITHM(transform_inclusive_scan, __argument<2, A...>)
__GPUPROOF_ALGORITHM(transform_exclusive_scan, __argument<2, A...>)
__GPUPROOF_ALGORITHM(swap_ranges, __argument<2, A...>)
__GPUPROOF_ALGORITHM(gather, __argument<3, A...>)
__GPUPROOF_ALGORITHM(inclusive_scan_by_key, __argument<3, A...>)
__GPUPROOF_ALGORITHM(exclusive_scan_by_key, __argument<3, A...>)
__GPUPROOF_ALGORITHM(inner_product, __argument<3, A...>)
__GPUPROOF_ALGORITHM(transform_reduce, __argument<3, A...>)
__GPUPROOF_ALGORITHM(merge, __argument<4, A...>)
__GPUPROOF_ALGORITHM(set_union, __argument<4, A...>)
__GPUPROOF_ALGORITHM(set_intersection, __argument<4, A...>)
__GPUPROOF_ALGORITHM(set_difference, __argument<4, A...>)
__GPUPROOF_ALGORITHM(transform, __argument<__count<A...> - 2, A...>)
__GPUPROOF_ALGORITHM(copy_if, __argument<__count<A...> - 2, A...>)
__GPUPROOF_ALGORITHM(remove_copy_if, __argument<__count<A...> - 2, A...>)
__GPUPROOF_ALGORITHM(transform_if, __argument<__count<A...> - 3, A...>)
__GPUPROOF_ALGORITHM(reduce, __reduced<A...>)
__GPUPROOF_ALGORITHM(lower_bound, __argument<(__count<A...> < 5 ? 0 : 4), A...>)
__GPUPROOF_ALGORITHM(upper_bound, __argument<(__count<A...> < 5 ? 0 : 4), A...>)
__GPUPROOF_ALGORITHM(minmax_element, __arguments<0, 0, A...>)
__GPUPROOF_ALGORITHM(unique_by_key, __arguments<0, 2, A...>)
__GPUPROOF_ALGORITHM(mismatch, __arguments<0, 2, A...>)
__GPUPROOF_ALGORITHM(reduce_by_key, __arguments<3, 4, A...>)
__GPUPROOF_ALGORITHM(unique_by_key_copy, __arguments<3, 4, A...>)
#undef __GPUPROOF_ALGORITHM

} // namespace thrust
