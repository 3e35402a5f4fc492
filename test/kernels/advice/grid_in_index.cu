// expect: bug bounds
// expect-message: this depends on the number of blocks
// gpuproof: block=1 grid=any
__device__ float results[1024];
__global__ void store() {
  results[blockIdx.x] = 1; // expect-here
}
