// The range has one value too many.
// expect: bug bounds
// gpuproof: block=64 grid=1
// gpuproof: values 0 <= bin < 17
__global__ void count(const int *bin, int *out) {
  __shared__ int counts[16];
  counts[bin[threadIdx.x]] = 1; // expect-here
}
