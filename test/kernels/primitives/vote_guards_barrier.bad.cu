// A vote of a warp is not the same in the whole block.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void any_negative(const int *in) {
  if (__any_sync(~0u, in[threadIdx.x] < 0))
    __syncthreads();
}
