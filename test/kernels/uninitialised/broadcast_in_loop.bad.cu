// Four lanes load in each iteration, and the fifth is asked.
// expect: bug uninitialised
// gpuproof: block=64 grid=1
__global__ void broadcast_in_loop(const float *in, float *out, int n) {
  float loaded, sum = 0; // expect-here
  for (int k = 0; k < n; ++k) {
    if (threadIdx.x % 32 < 4) loaded = in[k];
    sum += __shfl_sync(0xffffffff, loaded, 4);
  }
  out[threadIdx.x] = sum; // expect-here
}
