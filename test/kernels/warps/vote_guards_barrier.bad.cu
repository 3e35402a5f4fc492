// A vote of a warp is not the same in the whole block.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void any_flagged(const int *in) {
  if (__any_sync(~0u, threadIdx.x == 40 && in[0] == 0)) // expect-here
    __syncthreads(); // expect-here
}
