// Taking a reset to happen in each iteration would miss this fault.
// expect: bug bounds
// gpuproof: block=64 grid=1
__global__ void ticket_reset_once(int n) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  __shared__ int next;
  for (int i = 0; i < n; i++) {
    if (t == 0 && i == 0)
      next = 0;
    __syncthreads();
    tile[atomicAdd(&next, 1)] = t; // expect-here
    __syncthreads();
  }
}
