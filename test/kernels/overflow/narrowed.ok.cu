// The product is computed in 64 bits, and must stay there.
// expect: proved
// gpuproof: block=32 grid=50000
__global__ void first(float *out, const float *scores) {
  const long long start = (long long)blockIdx.x * 50257;
  out[blockIdx.x * 32 + threadIdx.x] = scores[start];
}
