// The kernel tests the label itself, and lets one too many through.
// expect: bug race
// gpuproof: block=32 grid=1
__global__ void encode(float *out, const int *labels) {
  if (labels[threadIdx.x] >= 0 && labels[threadIdx.x] <= 8)
    out[threadIdx.x * 8 + labels[threadIdx.x]] = threadIdx.x; // expect-here
}
