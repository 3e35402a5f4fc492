// The store comes after the arrival.
// expect: bug race
#include <cuda_awbarrier_primitives.h>

// gpuproof: block=32 grid=1
__global__ void reverse(int *data) {
  __shared__ int tile[32];
  __shared__ __mbarrier_t full;
  if (threadIdx.x == 0)
    __mbarrier_init(&full, 32);
  __syncthreads();
  const __mbarrier_token_t token = __mbarrier_arrive(&full);
  tile[threadIdx.x] = data[threadIdx.x]; // expect-here
  bool done = false;
  while (!done)
    done = __mbarrier_test_wait(&full, token);
  data[threadIdx.x] = tile[31 - threadIdx.x]; // expect-here
}
