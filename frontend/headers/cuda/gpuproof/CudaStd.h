// The root of libcu++. `cuda::std` is the host's library, with the little that must not need it.
#pragma once

#include "../gpuproof_cuda.h"
#include "ThreadScope.h"

#define CCCL_VERSION 3000001
#define CCCL_MAJOR_VERSION 3
#define CCCL_MINOR_VERSION 0
#define CCCL_PATCH_VERSION 1

namespace std {}

namespace cuda {

namespace std {
using namespace ::std;

template <class T> constexpr __gpuproof_referee<T> &&move(T &&value) {
  return static_cast<__gpuproof_referee<T> &&>(value);
}
template <class T> __host__ __device__ void swap(T &a, T &b) {
  T first = static_cast<T &&>(a);
  a = static_cast<T &&>(b);
  b = static_cast<T &&>(first);
}

struct identity {
  template <class T> constexpr T &&operator()(T &&value) const { return static_cast<T &&>(value); }
};

} // namespace std
} // namespace cuda
