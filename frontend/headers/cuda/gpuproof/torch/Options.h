// What a tensor is besides its sizes: the type of its elements, its device and its layout.
#pragma once

#include "Lists.h"
#include "ScalarTypes.h"

namespace caffe2 {
struct TypeMeta {
  c10::ScalarType __type = c10::ScalarType::Undefined;

  template <class T> static TypeMeta Make() { return {c10::CppTypeToScalarType<T>::value}; }
  c10::ScalarType toScalarType() const { return __type; }
  size_t itemsize() const { return elementSize(__type); }
  friend bool operator==(TypeMeta a, TypeMeta b) { return a.__type == b.__type; }
  friend bool operator==(TypeMeta a, c10::ScalarType b) { return a.__type == b; }
  friend bool operator==(c10::ScalarType a, TypeMeta b) { return a == b.__type; }
  friend bool operator!=(TypeMeta a, TypeMeta b) { return a.__type != b.__type; }
  friend bool operator!=(TypeMeta a, c10::ScalarType b) { return a.__type != b; }
  friend bool operator!=(c10::ScalarType a, TypeMeta b) { return a != b.__type; }
};
} // namespace caffe2

namespace c10 {

inline ScalarType typeMetaToScalarType(caffe2::TypeMeta type) { return type.__type; }

enum class DeviceType : int8_t {
  CPU,
  CUDA,
  HIP = 6,
  XLA = 9,
  XPU = 12,
  MPS,
  Meta,
  PrivateUse1 = 20
};
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA, kHIP = DeviceType::HIP,
                     kXLA = DeviceType::XLA, kXPU = DeviceType::XPU, kMPS = DeviceType::MPS,
                     kMeta = DeviceType::Meta, kPrivateUse1 = DeviceType::PrivateUse1;
using DeviceIndex = int8_t;

struct Device {
  using Type = DeviceType;
  DeviceType __type;
  DeviceIndex __index;

  Device(DeviceType type, DeviceIndex index = -1) : __type(type), __index(index) {}
  Device(const std::string &) : Device("") {}
  Device(const char *)
      : Device(DeviceType(__gpuproof_torch::unknown()), __gpuproof_torch::unknown()) {}
  DeviceType type() const { return __type; }
  DeviceIndex index() const { return __index; }
  bool has_index() const { return __index != -1; }
  bool is_cuda() const { return __type == kCUDA; }
  bool is_cpu() const { return __type == kCPU; }
  bool operator==(const Device &other) const {
    return __type == other.__type && __index == other.__index;
  }
  bool operator!=(const Device &other) const { return !(*this == other); }
};

enum class Layout : int8_t { Strided, Sparse };
constexpr Layout kStrided = Layout::Strided, kSparse = Layout::Sparse;
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };

// It also stands for what `Tensor::type` returns.
struct TensorOptions {
  ScalarType __type = kFloat;
  bool __has_type = false;
  Device __device = kCPU;
  bool __has_device = false;
  /// `Preserve` where none is given.
  MemoryFormat __format = MemoryFormat::Preserve;

  TensorOptions() = default;
  TensorOptions(ScalarType type) : __type(type), __has_type(true) {}
  TensorOptions(caffe2::TypeMeta type) : TensorOptions(type.__type) {}
  TensorOptions(Device device) : __device(device), __has_device(true) {}
  TensorOptions(DeviceType type) : TensorOptions(Device(type)) {}
  TensorOptions(MemoryFormat format) : __format(format) {}
  TensorOptions(Layout) {}

  /// These options, with what `other` gives in their place.
  TensorOptions merge_in(TensorOptions other) const {
    TensorOptions merged = *this;
    if (other.__has_type)
      merged.__type = other.__type, merged.__has_type = true;
    if (other.__has_device)
      merged.__device = other.__device, merged.__has_device = true;
    if (other.__format != MemoryFormat::Preserve)
      merged.__format = other.__format;
    return merged;
  }
  TensorOptions dtype(TensorOptions type) const { return merge_in(type); }
  template <class T> TensorOptions dtype() const { return dtype(CppTypeToScalarType<T>::value); }
  TensorOptions device(Device device) const { return merge_in(device); }
  TensorOptions device(DeviceType type, DeviceIndex index) const { return device({type, index}); }
  TensorOptions memory_format(MemoryFormat format) const { return merge_in(format); }
  TensorOptions layout(Layout) const { return *this; }
  TensorOptions requires_grad(bool) const { return *this; }
  TensorOptions pinned_memory(bool) const { return *this; }

  caffe2::TypeMeta dtype() const { return {__type}; }
  ScalarType scalarType() const { return __type; }
  Device device() const { return __device; }
  bool is_cuda() const { return __device.is_cuda(); }
  bool operator==(const TensorOptions &other) const {
    return __type == other.__type && __device.type() == other.__device.type();
  }
};

inline TensorOptions dtype(TensorOptions type) { return type; }
template <class T> TensorOptions dtype() { return CppTypeToScalarType<T>::value; }
inline TensorOptions device(Device device) { return device; }
inline TensorOptions requires_grad(bool = true) { return {}; }

// A number of any type. What it holds is not followed.
struct Scalar {
  Scalar() = default;
  template <class T, class = std::enable_if_t<std::is_convertible_v<T, double>>> Scalar(T) {}
  template <class T> T to() const { return T(__gpuproof_torch::unknown()); }
  bool toBool() const { return to<bool>(); }
  int toInt() const { return to<int>(); }
  int64_t toLong() const { return to<int64_t>(); }
  float toFloat() const { return to<float>(); }
  double toDouble() const { return to<double>(); }
};

} // namespace c10
