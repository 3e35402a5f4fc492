// PyTorch's atomics, for each type of element.
#pragma once

#include "../ATen.h"

namespace __gpuproof_torch {
// PyTorch loops on a compare-and-swap of the word around it, and leaves its other bytes as they are.
template <class T> __device__ T update(T *address, T value) {
  using Bits = std::conditional_t<
      sizeof(T) == 1, uint8_t,
      std::conditional_t<sizeof(T) == 2, uint16_t,
                         std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;
  return __builtin_bit_cast(T, __gpuproof_uncomputed(atomicExch(
                                   reinterpret_cast<Bits *>(address),
                                   __gpuproof_uncomputed(__builtin_bit_cast(Bits, value)))));
}
} // namespace __gpuproof_torch

__GPUPROOF_DEVICE c10::Half atomicAdd(c10::Half *address, c10::Half value) {
  return atomicAdd(reinterpret_cast<__half *>(address), __half(value));
}
__GPUPROOF_DEVICE c10::BFloat16 atomicAdd(c10::BFloat16 *address, c10::BFloat16 value) {
  return atomicAdd(reinterpret_cast<__nv_bfloat16 *>(address), __nv_bfloat16(value));
}

template <class T> __device__ T gpuAtomicAdd(T *address, std::common_type_t<T> value) {
  if constexpr (c10::is_complex<T>::value)
    return {gpuAtomicAdd(&address->real_, value.real_), gpuAtomicAdd(&address->imag_, value.imag_)};
  else if constexpr (std::is_same_v<T, bool>)
    return __gpuproof_torch::update(address, value);
  else
    return atomicAdd(address, value);
}
template <class T> __device__ void gpuAtomicAddNoReturn(T *address, std::common_type_t<T> value) {
  gpuAtomicAdd(address, value);
}
template <class T> __device__ T gpuAtomicMul(T *address, std::common_type_t<T> value) {
  return __gpuproof_torch::update(address, value);
}
template <class T> __device__ T gpuAtomicMax(T *address, std::common_type_t<T> value) {
  return __gpuproof_torch::update(address, value);
}
template <class T> __device__ T gpuAtomicMin(T *address, std::common_type_t<T> value) {
  return __gpuproof_torch::update(address, value);
}
