// The lane that is read is not in the mask.
// expect: bug uninitialised
// gpuproof: block=32 grid=1
__global__ void unnamed_lane(const float *in, float *out) {
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_sync(0xffff, in[threadIdx.x], 16); // expect-here
}
