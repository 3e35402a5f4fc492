// A butterfly needs a power of two.
// expect: conditional
// expect-condition: requires (blockDim.x & (blockDim.x - 1)) == 0
// gpuproof: extent s[blockDim.x]
__global__ void butterfly(float *data) {
  extern __shared__ float s[];
  unsigned t = threadIdx.x;
  float v = data[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    s[t] = v;
    __syncthreads();
    v += s[t ^ d];
    __syncthreads();
  }
  data[blockIdx.x * blockDim.x + threadIdx.x] = v;
}
