// The correct twin of upper_lanes.bad.cu.
// expect: proved
// gpuproof: block=256 grid=1
__global__ void upper_lanes(const float *in, float *out) {
  __shared__ float part[32];
  int t = threadIdx.x;
  if (t % 32 == 31) part[t / 32] = in[t];
  __syncthreads();
  if (t >= 32) return;
  float v = part[t];
  for (int d = 4; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  if (t == 0) *out = v;
}
