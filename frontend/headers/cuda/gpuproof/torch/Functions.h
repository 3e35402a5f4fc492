// The functions that make tensors.
#pragma once

#include "Tensor.h"

#include <ostream>

namespace at {

inline Tensor empty(IntArrayRef sizes, TensorOptions options = {},
                    optional<MemoryFormat> format = nullopt) {
  return Tensor::__allocate(sizes, options.merge_in(format.value_or(MemoryFormat::Preserve)));
}
inline Tensor empty_like(const Tensor &model, TensorOptions options = {},
                         optional<MemoryFormat> format = nullopt) {
  return model.__allocate_like(options.merge_in(format.value_or(MemoryFormat::Preserve)));
}
inline Tensor full(IntArrayRef sizes, Scalar, TensorOptions options = {}) {
  // With no type given, that of the value counts.
  return empty(sizes, TensorOptions(ScalarType(__gpuproof_torch::unknown())).merge_in(options));
}
inline Tensor full_like(const Tensor &model, Scalar, TensorOptions options = {},
                        optional<MemoryFormat> format = nullopt) {
  return empty_like(model, options, format);
}

#define __GPUPROOF_EACH(name)                                                                      \
  inline Tensor name(IntArrayRef sizes, TensorOptions options = {}) {                              \
    return empty(sizes, options);                                                                  \
  }                                                                                                \
  inline Tensor name##_like(const Tensor &model, TensorOptions options = {},                       \
                            optional<MemoryFormat> format = nullopt) {                             \
    return empty_like(model, options, format);                                                     \
  }
__GPUPROOF_EACH(zeros);
__GPUPROOF_EACH(ones);
__GPUPROOF_EACH(rand);
__GPUPROOF_EACH(randn);
#undef __GPUPROOF_EACH

// These have no body, so the memory that they are given counts as out of sight.
Tensor from_blob(void *, IntArrayRef, TensorOptions = {});
Tensor from_blob(void *, IntArrayRef, IntArrayRef, TensorOptions = {});

inline Tensor empty_strided(IntArrayRef, IntArrayRef, TensorOptions = {}) {
  return Tensor::__unknown();
}
inline Tensor cat(TensorList, int64_t = 0) { return Tensor::__unknown(); }
inline Tensor stack(TensorList, int64_t = 0) { return Tensor::__unknown(); }
template <class... A> Tensor arange(const A &...) { return Tensor::__unknown(); }

#define __GPUPROOF_EACH(name)                                                                      \
  template <class T, class... A, class = std::enable_if_t<std::is_same_v<T, Tensor>>>              \
  auto name(const T &self, const A &...others) {                                                   \
    return self.name(others...);                                                                   \
  }
__GPUPROOF_POINTWISE(__GPUPROOF_EACH);
__GPUPROOF_UNFOLLOWED(__GPUPROOF_EACH);
__GPUPROOF_EACH(max);
__GPUPROOF_EACH(min);
__GPUPROOF_EACH(sort);
__GPUPROOF_EACH(topk);
__GPUPROOF_EACH(clone);
__GPUPROOF_EACH(flatten);
__GPUPROOF_EACH(unsqueeze);
#undef __GPUPROOF_EACH

#define __GPUPROOF_EACH(op)                                                                        \
  inline Tensor operator op(const Tensor &, const Tensor &) { return Tensor::__unknown(); }        \
  inline Tensor operator op(const Tensor &a, Scalar) { return a.neg(); }                           \
  inline Tensor operator op(Scalar, const Tensor &b) { return b.neg(); }
__GPUPROOF_EACH(+);
__GPUPROOF_EACH(-);
__GPUPROOF_EACH(*);
__GPUPROOF_EACH(/);
__GPUPROOF_EACH(==);
__GPUPROOF_EACH(!=);
__GPUPROOF_EACH(<);
__GPUPROOF_EACH(<=);
__GPUPROOF_EACH(>);
__GPUPROOF_EACH(>=);
#undef __GPUPROOF_EACH

// These resize their first argument, unless it has the sizes of the result.
#define __GPUPROOF_EACH(name)                                                                      \
  template <class... A> Tensor &name##_out(Tensor &result, const A &...) { return result.set_(); }
__GPUPROOF_POINTWISE(__GPUPROOF_EACH);
__GPUPROOF_UNFOLLOWED(__GPUPROOF_EACH);
#undef __GPUPROOF_EACH

inline optional<Device> device_of(const Tensor &tensor) { return tensor.device(); }
inline optional<Device> device_of(const optional<Tensor> &) { return Device(""); }

template <class T, class = std::enable_if_t<std::is_integral_v<T>>> constexpr T ceil_div(T a, T b) {
  return (a + b - 1) / b;
}
template <class T> constexpr T round_up(T a, T b) { return ceil_div(a, b) * b; }

} // namespace at

namespace torch::stable {
using at::Tensor;
}

// What is printed is of no account.
#define __GPUPROOF_EACH(space, T)                                                                  \
  namespace space {                                                                                \
  inline std::ostream &operator<<(std::ostream &stream, const T &) { return stream; }              \
  }
__GPUPROOF_EACH(at, Tensor);
__GPUPROOF_EACH(c10, Device);
__GPUPROOF_EACH(c10, DeviceType);
__GPUPROOF_EACH(c10, IntArrayRef);
__GPUPROOF_EACH(c10, ScalarType);
__GPUPROOF_EACH(c10, TensorOptions);
__GPUPROOF_EACH(caffe2, TypeMeta);
#undef __GPUPROOF_EACH
