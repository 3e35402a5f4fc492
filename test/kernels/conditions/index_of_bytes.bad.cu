// Bytes are data, and take all their values.
// expect: bug bounds
// gpuproof: block=128 grid=1
__global__ void count(const unsigned char *pixels) {
  __shared__ int bins[128];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[pixels[threadIdx.x]], 1); // expect-here
}
