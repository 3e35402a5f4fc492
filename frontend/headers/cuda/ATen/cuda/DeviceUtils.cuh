// PyTorch's names for the functions of a warp.
#pragma once

#include "../ATen.h"

__GPUPROOF_DEVICE unsigned ACTIVE_MASK() { return __activemask(); }
__GPUPROOF_DEVICE void WARP_SYNC(unsigned mask = ~0u) { __syncwarp(mask); }
__GPUPROOF_DEVICE unsigned WARP_BALLOT(int vote, unsigned mask = ~0u) {
  return __ballot_sync(mask, vote);
}

#define __GPUPROOF_SHUFFLE(name, shuffle, Lane)                                                    \
  template <class T> __device__ T name(T value, Lane lane, int width = 32, unsigned mask = ~0u) {  \
    if constexpr (std::is_same_v<T, c10::Half> || std::is_same_v<T, c10::BFloat16>)                \
      return T(shuffle(mask, unsigned(value.x), lane, width), T::from_bits());                     \
    else                                                                                           \
      return shuffle(mask, value, lane, width);                                                    \
  }
__GPUPROOF_SHUFFLE(WARP_SHFL, __shfl_sync, int)
__GPUPROOF_SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync, int)
__GPUPROOF_SHUFFLE(WARP_SHFL_UP, __shfl_up_sync, unsigned)
__GPUPROOF_SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync, unsigned)
#undef __GPUPROOF_SHUFFLE

template <class T> __device__ T doLdg(const T *address) { return __ldg(address); }
