// The correct twin of half_warp.bad.cu.
// expect: proved
// gpuproof: block=16 grid=1
__global__ void half_warp(const float *in, float *out) {
  float v = in[threadIdx.x];
  for (int d = 8; d > 0; d /= 2) v += __shfl_down_sync(0xffff, v, d);
  if (threadIdx.x == 0) *out = v;
}
