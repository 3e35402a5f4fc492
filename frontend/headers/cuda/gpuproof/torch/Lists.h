// PyTorch's views of arrays, and what else its interfaces pass around.
#pragma once

#include "Handles.h"

#include <array>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace c10 {

using std::make_optional, std::nullopt, std::nullopt_t, std::optional, std::string_view;
template <class T, unsigned = 0> using SmallVector = std::vector<T>;
template <class T> using List = std::vector<T>;
using DimVector = std::vector<int64_t>;

template <class T> class ArrayRef {
public:
  constexpr ArrayRef() = default;
  constexpr ArrayRef(const T &one) : ArrayRef(&one, 1) {}
  constexpr ArrayRef(const T *start, size_t count) : start(start), count(count) {}
  constexpr ArrayRef(const std::initializer_list<T> &all) : ArrayRef(all.begin(), all.size()) {}
  ArrayRef(const std::vector<T> &all) : ArrayRef(all.data(), all.size()) {}
  template <size_t N> constexpr ArrayRef(const std::array<T, N> &all) : ArrayRef(all.data(), N) {}
  template <size_t N> constexpr ArrayRef(const T (&all)[N]) : ArrayRef(all, N) {}

  constexpr size_t size() const { return count; }
  constexpr bool empty() const { return count == 0; }
  constexpr const T *data() const { return start; }
  constexpr const T *begin() const { return start; }
  constexpr const T *end() const { return start + count; }
  constexpr const T &operator[](size_t index) const { return start[index]; }
  std::vector<T> vec() const { return {begin(), end()}; }

private:
  const T *start = nullptr;
  size_t count = 0;
};

// Sizes are a handle, since it need not be known how many there are. They are those of the array
// when the view is made.
template <> class ArrayRef<int64_t> {
public:
  struct __of {};
  long __list;

  ArrayRef(__of, long list) : __list(list) {}
  ArrayRef() : ArrayRef(nullptr, 0) {}
  ArrayRef(const int64_t &one) : ArrayRef(&one, 1) {}
  ArrayRef(const int64_t *start, size_t count) : __list(__gpuproof_torch::list(start, count)) {}
  ArrayRef(const std::initializer_list<int64_t> &all) : ArrayRef(all.begin(), all.size()) {}
  ArrayRef(const std::vector<int64_t> &all) : ArrayRef(all.data(), all.size()) {}
  template <size_t N> ArrayRef(const std::array<int64_t, N> &all) : ArrayRef(all.data(), N) {}
  template <size_t N> ArrayRef(const int64_t (&all)[N]) : ArrayRef(all, N) {}

  size_t size() const { return __gpuproof_torch::length(__list); }
  bool empty() const { return size() == 0; }
  int64_t operator[](size_t index) const { return __gpuproof_torch::element(__list, index); }
  int64_t at(size_t index) const {
    TORCH_CHECK(index < size());
    return (*this)[index];
  }
  int64_t front() const { return at(0); }
  int64_t back() const { return __gpuproof_torch::element(__list, -1); }

  bool __has_length() const { return __gpuproof_torch::is_constant(size()); }
  const int64_t *data() const {
    if (!__has_length())
      return reinterpret_cast<const int64_t *>(__gpuproof_torch::unknown());
    auto *copy = new int64_t[size()];
    for (size_t index = 0; index < size(); ++index)
      copy[index] = (*this)[index];
    return copy;
  }
  std::vector<int64_t> vec() const {
    const int64_t *start = data();
    return std::vector<int64_t>(start, start + size());
  }
  ArrayRef slice(size_t first, size_t count) const { return {data() + first, count}; }
  ArrayRef slice(size_t first) const { return slice(first, size() - first); }

  struct iterator {
    using iterator_category = std::forward_iterator_tag;
    using value_type = int64_t;
    using difference_type = long;
    using pointer = void;
    using reference = int64_t;
    long list, index;
    int64_t operator*() const { return __gpuproof_torch::element(list, index); }
    iterator &operator++() { return ++index, *this; }
    iterator operator+(long step) const { return {list, index + step}; }
    iterator operator-(long step) const { return {list, index - step}; }
    bool operator==(const iterator &other) const { return index == other.index; }
    bool operator!=(const iterator &other) const { return index != other.index; }
  };
  iterator begin() const { return {__list, 0}; }
  iterator end() const { return {__list, long(size())}; }

  bool equals(ArrayRef other) const {
    if (!__has_length() && !other.__has_length()) {
      // Equal lists of unknown length are only known to have one product.
      return __gpuproof_torch::unknown() != 0 && size() == other.size() &&
             __gpuproof_torch::product(__list) == __gpuproof_torch::product(other.__list);
    }
    const size_t count = __has_length() ? size() : other.size();
    bool isEqual = size() == other.size();
    for (size_t index = 0; index < count; ++index)
      isEqual = isEqual && (*this)[index] == other[index];
    return isEqual;
  }
  friend bool operator==(ArrayRef a, ArrayRef b) { return a.equals(b); }
  friend bool operator!=(ArrayRef a, ArrayRef b) { return !a.equals(b); }
};

using IntArrayRef = ArrayRef<int64_t>;
using OptionalIntArrayRef = optional<IntArrayRef>;

template <class T> struct integer_range {
  struct iterator {
    T value;
    constexpr T operator*() const { return value; }
    constexpr iterator &operator++() { return ++value, *this; }
    constexpr bool operator!=(const iterator &end) const { return value < end.value; }
  };
  T first, last;
  constexpr iterator begin() const { return {first}; }
  constexpr iterator end() const { return {last}; }
};
template <class T> constexpr integer_range<T> irange(T end) { return {T(), end}; }
template <class S, class T> constexpr integer_range<T> irange(S begin, T end) {
  return {T(begin), end};
}

template <class... A> std::string str(const A &...) { return {}; }

} // namespace c10
