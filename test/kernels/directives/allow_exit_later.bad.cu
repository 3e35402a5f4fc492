// Counting a skipped barrier as an exit would miss this fault.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void allow_exit_later() {
  unsigned t = threadIdx.x;
  if (t < 32) // expect-here
    __syncthreads(); // gpuproof: allow divergence -- the rest leave // expect-here
  __syncthreads(); // expect-here
}
