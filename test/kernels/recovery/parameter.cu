// Clang takes a kernel for a variable if it does not know the type of its first parameter.
// options: -- -DGPUPROOF_READ_CCCL=0
// expect: unknown
// expect-message: 'span'
#include <cuda/std/span>
#include <cuda/std/utility>
__global__ void fill(cuda::std::span<int> out) { out[threadIdx.x] = 0; } // expect-here
