// A vote of the block is the same in all its threads.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void any_negative(const int *in) {
  if (__syncthreads_or(in[threadIdx.x] < 0))
    __syncthreads();
}
