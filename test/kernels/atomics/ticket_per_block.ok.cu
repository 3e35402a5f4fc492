// The correct twin of ticket_per_block.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void ticket_per_block(int *out) {
  unsigned t = threadIdx.x;
  __shared__ int next;
  if (t == 0)
    next = 0;
  __syncthreads();
  out[atomicAdd(&next, 1)] = blockIdx.x;
}
