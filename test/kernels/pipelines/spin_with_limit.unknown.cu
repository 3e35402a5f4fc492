// A loop that may give up is no wait.
// expect: unknown
// expect-message: test of an mbarrier
#include <cuda_awbarrier_primitives.h>

// gpuproof: block=32 grid=1
__global__ void reverse(int *data) {
  __shared__ int tile[32];
  __shared__ __mbarrier_t full;
  if (threadIdx.x == 0)
    __mbarrier_init(&full, 32);
  __syncthreads();
  tile[threadIdx.x] = data[threadIdx.x];
  const __mbarrier_token_t token = __mbarrier_arrive(&full);
  for (int tries = 0; tries < 9 && !__mbarrier_test_wait(&full, token); ++tries) { // expect-here
  }
  data[threadIdx.x] = tile[31 - threadIdx.x];
}
