// The second lane sums a lane that the block does not have.
// expect: bug uninitialised
// gpuproof: block=16 grid=1
__global__ void half_warp(const float *in, float *out) {
  float v = in[threadIdx.x];
  for (int d = 8; d > 0; d /= 2) v += __shfl_down_sync(0xffff, v, d); // expect-here
  if (threadIdx.x == 1) *out = v; // expect-here
}
