// Relating the tickets of different blocks would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=2
__global__ void ticket_per_block(int *out) {
  unsigned t = threadIdx.x;
  __shared__ int next;
  if (t == 0)
    next = 0;
  __syncthreads();
  out[atomicAdd(&next, 1)] = blockIdx.x; // expect-here
}
