// The correct twin of warp_partials.bad.cu.
// expect: proved
// gpuproof: block=256 grid=any
__device__ float warp_sum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  return v;
}
__global__ void warp_partials(const float *in, float *out) {
  __shared__ float part[32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  float v = warp_sum(in[blockIdx.x * 256 + threadIdx.x]);
  if (lane == 0) part[warp] = v;
  __syncthreads();
  if (warp != 0) return;
  v = warp_sum(lane < 8 ? part[lane] : 0);
  if (lane == 0) out[blockIdx.x] = v;
}
