// A butterfly needs a power of two.
// One barrier is missing, which no size excuses.
// expect: bug race
// gpuproof: extent s[blockDim.x]
__global__ void butterfly(float *data) {
  extern __shared__ float s[];
  unsigned t = threadIdx.x;
  float v = data[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    s[t] = v; // expect-here
    __syncthreads();
    v += s[t ^ d]; // expect-here
  }
  data[blockIdx.x * blockDim.x + threadIdx.x] = v;
}
