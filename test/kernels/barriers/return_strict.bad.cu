// Under --strict, a return before a barrier is a divergence.
// expect: bug divergence
// options: --strict
// gpuproof: block=64 grid=1
__global__ void return_strict(int *out) {
  if (threadIdx.x >= 48) return; // expect-here
  __syncthreads(); // expect-here
  out[threadIdx.x] = 1;
}
