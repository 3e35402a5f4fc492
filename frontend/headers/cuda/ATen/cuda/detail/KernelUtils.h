// The grid-stride loop of PyTorch's kernels, which counts in 64 bits, and the grid for it.
#pragma once

#include "../../ATen.h"

#define CUDA_KERNEL_LOOP_TYPE(index, count, Index)                                                 \
  int64_t _i_n_d_e_x = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;                             \
  for (Index index = _i_n_d_e_x; _i_n_d_e_x < (count); index = _i_n_d_e_x += blockDim.x * gridDim.x)
#define CUDA_KERNEL_LOOP(index, count) CUDA_KERNEL_LOOP_TYPE(index, count, int)

namespace at::cuda::detail {
constexpr int CUDA_NUM_THREADS = 1024;

inline int GET_BLOCKS(int64_t count, int64_t threads = CUDA_NUM_THREADS) {
  TORCH_CHECK(count > 0);
  const int64_t blocks = (count - 1) / threads + 1;
  TORCH_CHECK(blocks <= INT_MAX);
  return blocks;
}
} // namespace at::cuda::detail
