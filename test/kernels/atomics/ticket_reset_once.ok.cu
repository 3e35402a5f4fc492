// The correct twin of ticket_reset_once.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void ticket_reset_once(int n) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  __shared__ int next;
  for (int i = 0; i < n; i++) {
    if (t == 0)
      next = 0;
    __syncthreads();
    tile[atomicAdd(&next, 1)] = t;
    __syncthreads();
  }
}
