// A vote of the block is the same in all its threads.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void any_flagged(const int *in) {
  if (__syncthreads_or(threadIdx.x == 40 && in[0] == 0))
    __syncthreads();
}
