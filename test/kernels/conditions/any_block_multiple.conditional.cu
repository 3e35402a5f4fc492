// One slot for each warp needs whole warps.
// expect: conditional
// expect-condition: requires blockDim.x % 32 == 0
// gpuproof: extent sums[blockDim.x / 32]
__global__ void first_lanes(const float *in, float *out) {
  extern __shared__ float sums[];
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = sums[0];
}
