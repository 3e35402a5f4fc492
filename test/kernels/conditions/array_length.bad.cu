// The host admits 48 taps, so no condition may ask for fewer.
// expect: bug bounds
__global__ void filter(const float *weights, int taps) {
  __shared__ float staged[32];
  if (threadIdx.x < taps) staged[threadIdx.x] = weights[threadIdx.x]; // expect-here
}

void run(const float *weights, int taps) {
  if (taps <= 48) filter<<<1, 64>>>(weights, taps);
}
