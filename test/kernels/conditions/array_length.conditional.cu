// The taps are staged in an array that has room for 32.
// expect: conditional
// expect-condition: requires taps >= 0 && taps <= 32
// gpuproof: block=64 grid=1
__global__ void filter(const float *weights, float *out, int taps) {
  __shared__ float staged[32];
  if (threadIdx.x < taps) staged[threadIdx.x] = weights[threadIdx.x];
  __syncthreads();
  for (int k = 0; k < taps; ++k) out[threadIdx.x] += staged[k];
}
