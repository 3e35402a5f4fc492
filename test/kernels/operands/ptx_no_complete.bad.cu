// The plain arrival comes first, so a noComplete one is the last.
// expect: bug async
// expect-message: noComplete
// gpuproof: block=32 grid=1
#include <cuda_awbarrier_primitives.h>
__global__ void last_arrives() {
  __shared__ __mbarrier_t gate;
  if (threadIdx.x == 0)
    __mbarrier_init(&gate, 32);
  __syncthreads();
  if (threadIdx.x == 0) __mbarrier_arrive(&gate);
  __syncthreads();
  if (threadIdx.x != 0)
    asm volatile("mbarrier.arrive.noComplete.b64 _, [%0], 1;" ::"l"(&gate)); // expect-here
  
  while (!__mbarrier_test_wait_parity(&gate, 0)) {}
}
