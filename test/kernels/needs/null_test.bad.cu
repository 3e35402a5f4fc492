// An optional argument is read only if it is there.
// expect: bug bounds
// gpuproof: block=64 grid=1
__global__ void add(float *out, const float *bias) {
  if (bias == nullptr) out[threadIdx.x] += bias[threadIdx.x]; // expect-here
}
