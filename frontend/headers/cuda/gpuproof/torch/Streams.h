// Devices, streams and the guards that choose them. None of these bears on a single launch.
#pragma once

#include "../../cublas_v2.h"
#include "Functions.h"

namespace c10 {

#define __GPUPROOF_GUARD(Name)                                                                     \
  struct Name {                                                                                    \
    template <class... A> explicit Name(const A &...) {}                                           \
    template <class T> void set_device(const T &) {}                                               \
    void set_index(DeviceIndex) {}                                                                 \
  };
__GPUPROOF_GUARD(DeviceGuard)
__GPUPROOF_GUARD(OptionalDeviceGuard)
__GPUPROOF_GUARD(NoGradGuard)

namespace cuda {
__GPUPROOF_GUARD(CUDAGuard)
__GPUPROOF_GUARD(OptionalCUDAGuard)
__GPUPROOF_GUARD(CUDAStreamGuard)
#undef __GPUPROOF_GUARD

struct CUDAStream {
  cudaStream_t __stream = reinterpret_cast<cudaStream_t>(__gpuproof_torch::unknown());
  operator cudaStream_t() const { return __stream; }
  cudaStream_t stream() const { return __stream; }
  DeviceIndex device_index() const { return __gpuproof_torch::unknown(); }
  void synchronize() const {}
};
inline CUDAStream getCurrentCUDAStream(DeviceIndex = -1) { return {}; }
inline CUDAStream getDefaultCUDAStream(DeviceIndex = -1) { return {}; }
inline CUDAStream getStreamFromPool(bool = false, DeviceIndex = -1) { return {}; }
inline void setCurrentCUDAStream(CUDAStream) {}
inline DeviceIndex current_device() { return __gpuproof_torch::unknown(); }
inline DeviceIndex device_count() { return __gpuproof_torch::unknown(); }
inline void set_device(DeviceIndex) {}
inline void device_synchronize() {}

namespace compat {
using ::abs, ::ceil, ::copysign, ::exp, ::floor, ::log, ::log1p, ::max, ::min, ::normcdf, ::pow,
    ::rsqrt, ::sqrt, ::tan, ::tanh;
}
} // namespace cuda
} // namespace c10

namespace at::cuda {
using namespace c10::cuda;

inline cudaDeviceProp *getDeviceProperties(DeviceIndex device) {
  auto *properties = new cudaDeviceProp;
  cudaGetDeviceProperties(properties, device);
  return properties;
}
inline cudaDeviceProp *getCurrentDeviceProperties() { return getDeviceProperties(0); }
inline int warp_size() { return 32; }
inline cublasHandle_t getCurrentCUDABlasHandle() {
  return reinterpret_cast<cublasHandle_t>(__gpuproof_torch::unknown());
}
template <class T> constexpr T ATenCeilDiv(T a, T b) { return (a + b - 1) / b; }
} // namespace at::cuda
