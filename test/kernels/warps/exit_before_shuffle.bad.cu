// The lanes that leave the loop first do not exit, but go on to a store.
// expect: bug divergence
// gpuproof: block=64 grid=any
__global__ void shift(const float *in, float *out, int n) {
  for (int i = blockIdx.x * 64 + threadIdx.x; i < n; i += gridDim.x * 64) // expect-here
    out[i] = __shfl_up_sync(~0u, in[i], 1); // expect-here
  out[n + blockIdx.x * 64ll + threadIdx.x] = 0; // expect-here
}
