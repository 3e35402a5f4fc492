// The test in floats lets one slot too many through.
// expect: bug uninitialised
// gpuproof: block=any grid=1
// gpuproof: requires blockDim.y == 1 && blockDim.z == 1 && blockDim.x <= 512
__global__ void float_bound(const float *in, float *out) {
  __shared__ float part[32];
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = threadIdx.x <= blockDim.x / 32.f ? part[threadIdx.x] : 0; // expect-here
}
