// The block has no lane 31, so nothing is known of what the shuffle gives.
// expect: unknown
// expect-message: a race on 'out': the result of the shuffle, vote or reduction on line 7
// options: --checks race,divergence
// gpuproof: block=31 grid=1
__global__ void pairs(const int *in, int *out) {
  const int from = __shfl_sync(~0u, threadIdx.x, 31);
  out[threadIdx.x * (from == 31)] = threadIdx.x; // expect-here
}
