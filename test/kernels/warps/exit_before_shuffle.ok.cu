// A mask does not wait for a lane that has exited.
// expect: proved
// gpuproof: block=64 grid=any
__global__ void shift(const float *in, float *out, int n) {
  for (int i = blockIdx.x * 64 + threadIdx.x; i < n; i += gridDim.x * 64)
    out[i] = __shfl_up_sync(~0u, in[i], 1);
}
