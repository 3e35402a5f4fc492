// `c10::complex`, with its basic arithmetic.
#pragma once

#include "Floats.h"

namespace c10 {

template <class T> struct alignas(2 * sizeof(T)) complex {
  using value_type = T;
  T real_ = T(0), imag_ = T(0);

  constexpr complex() = default;
  constexpr complex(const T &real, const T &imaginary = T()) : real_(real), imag_(imaginary) {}
  template <class U>
  explicit constexpr complex(const complex<U> &other) : real_(other.real_), imag_(other.imag_) {}

  constexpr T real() const { return real_; }
  constexpr T imag() const { return imag_; }
  constexpr void real(T value) { real_ = value; }
  constexpr void imag(T value) { imag_ = value; }

  friend constexpr complex operator-(const complex &a) { return {-a.real_, -a.imag_}; }
  friend constexpr complex operator+(const complex &a, const complex &b) {
    return {a.real_ + b.real_, a.imag_ + b.imag_};
  }
  friend constexpr complex operator-(const complex &a, const complex &b) { return a + -b; }
  friend constexpr complex operator*(const complex &a, const complex &b) {
    return {a.real_ * b.real_ - a.imag_ * b.imag_, a.real_ * b.imag_ + a.imag_ * b.real_};
  }
  // PyTorch scales the divisor first, so the last bits are not computed.
  friend C10_HOST_DEVICE complex operator/(const complex &a, const complex &b) {
    const complex scaled = a * complex(b.real_, -b.imag_);
    const T norm = b.real_ * b.real_ + b.imag_ * b.imag_;
    return {__gpuproof_obscured(scaled.real_ / norm), __gpuproof_obscured(scaled.imag_ / norm)};
  }
  friend constexpr bool operator==(const complex &a, const complex &b) {
    return a.real_ == b.real_ && a.imag_ == b.imag_;
  }
  friend constexpr bool operator!=(const complex &a, const complex &b) { return !(a == b); }
  constexpr complex &operator+=(const complex &other) { return *this = *this + other; }
  constexpr complex &operator-=(const complex &other) { return *this = *this - other; }
  constexpr complex &operator*=(const complex &other) { return *this = *this * other; }
  C10_HOST_DEVICE complex &operator/=(const complex &other) { return *this = *this / other; }
};

template <class T> struct is_complex : std::false_type {};
template <class T> struct is_complex<complex<T>> : std::true_type {};

} // namespace c10
