// Thrust's function objects, and its iterators that compute their elements. All are only declared.
#pragma once

#include "ThrustPointers.h"

namespace thrust {

using std::get, std::iterator_traits, std::make_pair, std::make_tuple, std::pair, std::tie,
    std::tuple;

template <class T> constexpr T min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> constexpr T max(const T &a, const T &b) { return a < b ? b : a; }

#define __GPUPROOF_FUNCTION(name, Result, ...)                                                     \
  template <class T = void> struct name {                                                          \
    __host__ __device__ Result operator()(__VA_ARGS__) const;                                      \
  };                                                                                               \
  template <> struct name<void> {                                                                  \
    template <class T> __host__ __device__ Result operator()(__VA_ARGS__) const;                   \
  };
#define __GPUPROOF_BINARY(name, Result) __GPUPROOF_FUNCTION(name, Result, const T &, const T &)
__GPUPROOF_BINARY(plus, T)
__GPUPROOF_BINARY(minus, T)
__GPUPROOF_BINARY(multiplies, T)
__GPUPROOF_BINARY(divides, T)
__GPUPROOF_BINARY(modulus, T)
__GPUPROOF_BINARY(minimum, T)
__GPUPROOF_BINARY(maximum, T)
__GPUPROOF_BINARY(bit_and, T)
__GPUPROOF_BINARY(bit_or, T)
__GPUPROOF_BINARY(bit_xor, T)
__GPUPROOF_BINARY(equal_to, bool)
__GPUPROOF_BINARY(not_equal_to, bool)
__GPUPROOF_BINARY(less, bool)
__GPUPROOF_BINARY(less_equal, bool)
__GPUPROOF_BINARY(greater, bool)
__GPUPROOF_BINARY(greater_equal, bool)
__GPUPROOF_BINARY(logical_and, bool)
__GPUPROOF_BINARY(logical_or, bool)
__GPUPROOF_FUNCTION(negate, T, const T &)
__GPUPROOF_FUNCTION(square, T, const T &)
__GPUPROOF_FUNCTION(logical_not, bool, const T &)
#undef __GPUPROOF_BINARY
#undef __GPUPROOF_FUNCTION

template <class Iterator> using __value = typename iterator_traits<Iterator>::value_type;
struct use_default;

template <class Self, class Value> class __iterator {
public:
  typedef Value value_type, &reference, *pointer;
  typedef ptrdiff_t difference_type;
  typedef std::random_access_iterator_tag iterator_category;

  __host__ __device__ Value &operator*() const, &operator[](ptrdiff_t) const;
  __host__ __device__ Self &operator++(), &operator--(), &operator+=(ptrdiff_t),
      &operator-=(ptrdiff_t), operator++(int), operator--(int), operator+(ptrdiff_t) const,
                                                                operator-(ptrdiff_t) const;
  __host__ __device__ ptrdiff_t operator-(const __iterator &) const;
  __host__ __device__ bool operator==(const __iterator &) const,
  operator!=(const __iterator &) const, operator<(const __iterator &) const;

private:
  // It may lead to a buffer.
  void *state;
};

template <class T> struct counting_iterator : __iterator<counting_iterator<T>, T> {
  __host__ __device__ explicit counting_iterator(T = T());
};
template <class T> struct constant_iterator : __iterator<constant_iterator<T>, T> {
  __host__ __device__ constant_iterator(T = T());
};
template <class T = use_default> struct discard_iterator : __iterator<discard_iterator<T>, int> {
  __host__ __device__ discard_iterator(ptrdiff_t = 0);
};
template <class Iterator>
class reverse_iterator : public __iterator<reverse_iterator<Iterator>, __value<Iterator>> {
public:
  __host__ __device__ explicit reverse_iterator(Iterator);
};
template <class Values, class Indices>
struct permutation_iterator : __iterator<permutation_iterator<Values, Indices>, __value<Values>> {
  __host__ __device__ permutation_iterator(Values, Indices);
};
template <class Function, class Iterator>
struct transform_iterator
    : __iterator<transform_iterator<Function, Iterator>,
                 __gpuproof_plain<decltype(std::declval<Function>()(*std::declval<Iterator>()))>> {
  __host__ __device__ transform_iterator(Iterator, Function);
};
template <class Iterators> struct zip_iterator;
template <class... Iterators>
struct zip_iterator<tuple<Iterators...>>
    : __iterator<zip_iterator<tuple<Iterators...>>, tuple<__value<Iterators>...>> {
  __host__ __device__ zip_iterator(tuple<Iterators...>);
};

template <class T> __host__ __device__ counting_iterator<T> make_counting_iterator(T);
template <class T> __host__ __device__ constant_iterator<T> make_constant_iterator(T);
__host__ __device__ discard_iterator<> make_discard_iterator(ptrdiff_t = 0);
template <class Iterator>
__host__ __device__ reverse_iterator<Iterator> make_reverse_iterator(Iterator);
template <class Values, class Indices>
__host__ __device__ permutation_iterator<Values, Indices> make_permutation_iterator(Values,
                                                                                    Indices);
template <class Function, class Iterator>
__host__ __device__ transform_iterator<Function, Iterator> make_transform_iterator(Iterator,
                                                                                   Function);
template <class... Iterators>
__host__ __device__ zip_iterator<tuple<Iterators...>> make_zip_iterator(tuple<Iterators...>);
template <class... Iterators>
__host__ __device__ zip_iterator<tuple<Iterators...>> make_zip_iterator(Iterators...);

} // namespace thrust
