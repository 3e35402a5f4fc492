// Views of a tensor that index it by its strides, and check nothing.
#pragma once

#include "ScalarTypes.h"

namespace at {

template <class T> struct DefaultPtrTraits {
  using PtrType = T *;
};
template <class T> struct RestrictPtrTraits {
  using PtrType = T *__restrict__;
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
class TensorAccessor {
public:
  constexpr TensorAccessor(T *data, const Index *sizes, const Index *strides)
      : data_(data), sizes_(sizes), strides_(strides) {}

  constexpr Index size(Index axis) const { return sizes_[axis]; }
  constexpr Index stride(Index axis) const { return strides_[axis]; }
  constexpr T *data() const { return data_; }
  constexpr decltype(auto) operator[](Index index) const {
    if constexpr (N == 1)
      return data_[strides_[0] * index];
    else
      return TensorAccessor<T, N - 1, Traits, Index>(data_ + strides_[0] * index, sizes_ + 1,
                                                     strides_ + 1);
  }

private:
  T *data_;
  const Index *sizes_, *strides_;
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
class GenericPackedTensorAccessor {
public:
  template <class Given>
  GenericPackedTensorAccessor(T *data, const Given *sizes, const Given *strides) : data_(data) {
    for (size_t axis = 0; axis < N; ++axis)
      sizes_[axis] = sizes[axis], strides_[axis] = strides[axis];
  }

  constexpr Index size(Index axis) const { return sizes_[axis]; }
  constexpr Index stride(Index axis) const { return strides_[axis]; }
  constexpr T *data() const { return data_; }
  constexpr decltype(auto) operator[](Index index) const {
    return TensorAccessor<T, N, Traits, Index>(data_, sizes_, strides_)[index];
  }

  // They are public, so that a directive can speak of them.
  T *data_;
  Index sizes_[N], strides_[N];
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, N, Traits, int32_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, N, Traits, int64_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;

} // namespace at
