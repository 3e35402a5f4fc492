// The product is computed in 64 bits, and must stay there.
// expect: bug overflow
// gpuproof: block=32 grid=50000
__global__ void first(float *out, const float *scores) {
  const int start = (long long)blockIdx.x * 50257; // expect-here
  out[blockIdx.x * 32 + threadIdx.x] = scores[start];
}
