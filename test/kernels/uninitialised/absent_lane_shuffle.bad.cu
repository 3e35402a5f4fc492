// The maximum of each row, with a thread for each element up to 1024.
// Where that leaves a warp incomplete, the shuffles read lanes that do not exist, and their values are undefined.
// expect: bug uninitialised
#include <algorithm>
#include <cfloat>

extern "C" __global__ void row_peak(const float *rows, float *peaks, int width) {
  int t = threadIdx.x;
  float v = -FLT_MAX;
  for (int i = t; i < width; i += blockDim.x) v = fmaxf(v, rows[(size_t)blockIdx.x * width + i]);
  __shared__ float part[32];
  for (int d = 16; d > 0; d /= 2) v = fmaxf(v, __shfl_down_sync(~0u, v, d));  // expect-here
  if (t % 32 == 0) part[t / 32] = v;
  __syncthreads();
  if (t != 0) return;
  for (int w = 1; w < (blockDim.x + 31) / 32; ++w) v = fmaxf(v, part[w]);
  peaks[blockIdx.x] = v;  // expect-here
}

void run_row_peak(const float *rows, float *peaks, int count, int width) {
  if (count < 1 || width != 100) return;
  row_peak<<<count, std::min(width, 1024)>>>(rows, peaks, width);
}
