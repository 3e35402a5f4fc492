// PyTorch's macros for attributes and checks. The message of a check is not compiled.
#pragma once

#include <cassert>
#include <cstdint>
#include <stdexcept>

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 10
#define TORCH_VERSION_PATCH 0

#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_HOST __host__
#define C10_ALWAYS_INLINE inline
#define C10_NOINLINE
#define C10_UNUSED [[maybe_unused]]
#define C10_NODISCARD [[nodiscard]]
#define C10_RESTRICT __restrict
#define C10_API
#define C10_CUDA_API
#define C10_EXPORT
#define TORCH_API
#define TORCH_CUDA_CPP_API
#define TORCH_CUDA_CU_API
#define C10_HOST_CONSTEXPR constexpr
#define C10_LIKELY(condition) (static_cast<bool>(condition))
#define C10_UNLIKELY(condition) (static_cast<bool>(condition))
#define C10_CONCATENATE_IMPL(a, b) a##b
#define C10_CONCATENATE(a, b) C10_CONCATENATE_IMPL(a, b)
#define C10_STRINGIZE_IMPL(a) #a
#define C10_STRINGIZE(a) C10_STRINGIZE_IMPL(a)
#define C10_WARP_SIZE 32
// A bound that the device cannot meet falls back on 256.
#define C10_MAX_THREADS_PER_BLOCK(threads) ((threads) <= 1024 ? (threads) : 256)
#define C10_LAUNCH_BOUNDS_0 __launch_bounds__(256, 4)
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(C10_MAX_THREADS_PER_BLOCK(threads))
#define C10_LAUNCH_BOUNDS_2(threads, blocks) C10_LAUNCH_BOUNDS_1(threads)

// A failed assertion of PyTorch's ends the launch, and is how its kernels check their input.
#define CUDA_KERNEL_ASSERT(condition) ((condition) ? (void)0 : __trap())
#define CUDA_KERNEL_ASSERT_MSG(condition, message) CUDA_KERNEL_ASSERT(condition)

namespace c10 {
struct Error : std::exception {};
} // namespace c10

namespace __gpuproof_torch {
[[noreturn]] inline void fail() { throw c10::Error(); }
} // namespace __gpuproof_torch

#define TORCH_CHECK(condition, ...)                                                                \
  if (!(condition)) {                                                                              \
    ::__gpuproof_torch::fail();                                                                    \
  }
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define STD_TORCH_CHECK TORCH_CHECK
#define AT_ASSERT(...)                                                                             \
  do {                                                                                             \
    TORCH_CHECK(__VA_ARGS__)                                                                       \
  } while (false)
#define AT_ASSERTM AT_ASSERT
#define AT_ERROR(...) ::__gpuproof_torch::fail()
#define C10_THROW_ERROR AT_ERROR
#define TORCH_CHECK_EQ(a, b) AT_ASSERT((a) == (b))
#define TORCH_CHECK_NE(a, b) AT_ASSERT((a) != (b))
#define TORCH_CHECK_LE(a, b) AT_ASSERT((a) <= (b))
#define TORCH_CHECK_LT(a, b) AT_ASSERT((a) < (b))
#define TORCH_CHECK_GE(a, b) AT_ASSERT((a) >= (b))
#define TORCH_CHECK_GT(a, b) AT_ASSERT((a) > (b))
// A release build has none of these.
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY(...) (void)0
#define TORCH_WARN(...) (void)0
#define TORCH_WARN_ONCE(...) (void)0

#define C10_CUDA_CHECK(call) AT_ASSERT((call) == cudaSuccess)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
#define TORCH_CUDABLAS_CHECK(call) AT_ASSERT((call) == CUBLAS_STATUS_SUCCESS)
