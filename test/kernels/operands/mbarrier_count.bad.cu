// The count is that of the warps after the first, and there is none.
// expect: bug async
// expect-message: a count of 0
// gpuproof: block=32 grid=1
#include <cuda/ptx>
__global__ void start() {
  __shared__ unsigned long gate;
  if (threadIdx.x == 0)
    cuda::ptx::mbarrier_init(&gate, blockDim.x / 32 - 1); // expect-here
}
