// Thrust's pointers and vectors, which hold the buffers that host code passes to kernels.
#pragma once

#include "CudaStd.h"

// What Thrust includes unasked, and programs rely on.
#include <array>
#include <cfloat>
#include <cstdio>
#include <iostream>
#include <iterator>
#include <limits>
#include <memory>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "Implied.h"

namespace thrust {

// It also serves as the iterator of each vector.
template <class T> class device_ptr {
public:
  typedef T element_type;
  typedef __gpuproof_plain<T> value_type;
  typedef __add_lvalue_reference(T) reference;
  typedef T *pointer;
  typedef ptrdiff_t difference_type;
  typedef std::random_access_iterator_tag iterator_category;

  constexpr device_ptr(T *address = nullptr) : address(address) {}
  template <class U, __gpuproof_if<__is_convertible(U *, T *), int> = 0>
  constexpr device_ptr(const device_ptr<U> &other) : address(other.get()) {}

  constexpr T *get() const { return address; }
  constexpr device_ptr base() const { return *this; }
  constexpr explicit operator bool() const { return address != nullptr; }

  // Thrust gives a proxy, which `auto` would not copy the element out of. So no kernel gets these.
  reference operator*() const { return *address; }
  reference operator[](ptrdiff_t index) const { return address[index]; }
  T *operator->() const { return address; }
  __device__ reference operator*() const, operator[](ptrdiff_t) const;
  __device__ T *operator->() const;

  constexpr device_ptr &operator+=(ptrdiff_t count) {
    address += count;
    return *this;
  }
  constexpr device_ptr &operator-=(ptrdiff_t count) { return *this += -count; }
  constexpr device_ptr &operator++() { return *this += 1; }
  constexpr device_ptr &operator--() { return *this -= 1; }
  constexpr device_ptr operator++(int) { return address++; }
  constexpr device_ptr operator--(int) { return address--; }
  constexpr device_ptr operator+(ptrdiff_t count) const { return address + count; }
  constexpr device_ptr operator-(ptrdiff_t count) const { return address - count; }
  friend constexpr device_ptr operator+(ptrdiff_t count, device_ptr start) { return start + count; }
  template <class U> constexpr ptrdiff_t operator-(device_ptr<U> other) const {
    return address - other.get();
  }

#define __GPUPROOF_COMPARISON(op)                                                                  \
  template <class U> constexpr bool operator op(device_ptr<U> other) const {                       \
    return address op other.get();                                                                 \
  }
  __GPUPROOF_COMPARISON(==)
  __GPUPROOF_COMPARISON(!=)
  __GPUPROOF_COMPARISON(<)
  __GPUPROOF_COMPARISON(<=)
  __GPUPROOF_COMPARISON(>)
  __GPUPROOF_COMPARISON(>=)
#undef __GPUPROOF_COMPARISON
  constexpr bool operator==(decltype(nullptr)) const { return address == nullptr; }
  constexpr bool operator!=(decltype(nullptr)) const { return address != nullptr; }

private:
  T *address;
};

template <class T> using universal_ptr = device_ptr<T>;

template <class T> constexpr T *raw_pointer_cast(T *pointer) { return pointer; }
template <class T> constexpr T *raw_pointer_cast(device_ptr<T> pointer) { return pointer.get(); }
template <class T> constexpr device_ptr<T> device_pointer_cast(T *pointer) { return pointer; }
template <class T> constexpr device_ptr<T> device_pointer_cast(device_ptr<T> pointer) {
  return pointer;
}

device_ptr<void> device_malloc(size_t);
template <class T> device_ptr<T> device_malloc(size_t);
template <class T> void device_free(device_ptr<T>);

template <class T> struct device_allocator {};
template <class T> struct universal_allocator {};
template <class Iterator> class reverse_iterator;

#define __GPUPROOF_VECTOR(name, DefaultAllocator, Pointer, ConstPointer)                           \
  template <class T, class Allocator = DefaultAllocator<T>> class name {                           \
    template <class Vector> using __if_vector = decltype(&Vector::capacity);                       \
    template <class Iterator>                                                                      \
    using __if_iterator = __gpuproof_if<!__is_arithmetic(Iterator) && !__is_enum(Iterator), void>; \
                                                                                                   \
  public:                                                                                          \
    typedef T value_type, &reference;                                                              \
    typedef const T &const_reference;                                                              \
    typedef size_t size_type;                                                                      \
    typedef ptrdiff_t difference_type;                                                             \
    typedef Allocator allocator_type;                                                              \
    typedef Pointer pointer;                                                                       \
    typedef ConstPointer const_pointer;                                                            \
    typedef device_ptr<T> iterator;                                                                \
    typedef device_ptr<const T> const_iterator;                                                    \
                                                                                                   \
    name();                                                                                        \
    explicit name(size_t);                                                                         \
    name(size_t, const T &);                                                                       \
    name(const name &);                                                                            \
    name(name &&);                                                                                 \
    name(std::initializer_list<T>);                                                                \
    template <class Vector, class = __if_vector<Vector>> name(const Vector &);                     \
    template <class Iterator, class = __if_iterator<Iterator>> name(Iterator, Iterator);           \
    ~name();                                                                                       \
    name &operator=(const name &), &operator=(name &&), &operator=(std::initializer_list<T>);      \
    template <class Vector, class = __if_vector<Vector>> name &operator=(const Vector &);          \
                                                                                                   \
    size_t size() const, capacity() const, max_size() const;                                       \
    bool empty() const, operator==(const name &) const, operator!=(const name &) const;            \
    pointer data();                                                                                \
    const_pointer data() const;                                                                    \
    T &operator[](size_t), &front(), &back();                                                      \
    const T &operator[](size_t) const, &front() const, &back() const;                              \
    iterator begin(), end();                                                                       \
    const_iterator begin() const, end() const, cbegin() const, cend() const;                       \
    reverse_iterator<iterator> rbegin(), rend();                                                   \
    reverse_iterator<const_iterator> rbegin() const, rend() const;                                 \
                                                                                                   \
    void resize(size_t), resize(size_t, const T &), reserve(size_t), shrink_to_fit(), clear();     \
    void push_back(const T &), pop_back(), swap(name &), assign(size_t, const T &);                \
    template <class Iterator, class = __if_iterator<Iterator>> void assign(Iterator, Iterator);    \
    iterator insert(iterator, const T &), erase(iterator), erase(iterator, iterator);              \
    void insert(iterator, size_t, const T &);                                                      \
    template <class Iterator, class = __if_iterator<Iterator>>                                     \
    void insert(iterator, Iterator, Iterator);                                                     \
                                                                                                   \
  private:                                                                                         \
    T *first, *last, *limit;                                                                       \
  };
__GPUPROOF_VECTOR(host_vector, std::allocator, T *, const T *)
__GPUPROOF_VECTOR(device_vector, device_allocator, device_ptr<T>, device_ptr<const T>)
__GPUPROOF_VECTOR(universal_vector, universal_allocator, device_ptr<T>, device_ptr<const T>)
#undef __GPUPROOF_VECTOR

} // namespace thrust
