// The barriers pair by count until one is left over. The finding names the one that was skipped.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void skip(int *out) {
  if (threadIdx.x < 32) // expect-here
    __barrier_sync(0); // expect-here
  out[threadIdx.x] = 1;
  __barrier_sync(0); // expect-here
  __barrier_sync(0);
}
