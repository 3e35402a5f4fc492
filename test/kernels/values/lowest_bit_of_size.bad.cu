// The lowest bit of a multiple of 64 may be the seventh.
// expect: bug bounds
// gpuproof: block=64
__constant__ float steps[32];
__global__ void pick(float *out) {
  unsigned stride = gridDim.x * blockDim.x;
  out[blockIdx.x * blockDim.x + threadIdx.x] = steps[__ffs(stride) - 8]; // expect-here
}
