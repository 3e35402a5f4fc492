// The launch bounds allow the size that is required.
// expect: bug bounds
// gpuproof: grid=1
// gpuproof: requires blockDim.x % 128 == 0 && blockDim.x >= 256
__global__ void __launch_bounds__(256, 2) clear() {
  __shared__ int cell[128];
  cell[threadIdx.x] = 0; // expect-here
}
