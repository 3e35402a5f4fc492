// The launch bounds keep the block within the array.
// expect: proved
// gpuproof: grid=1
// gpuproof: requires blockDim.x % 128 == 0 && blockDim.x >= 128
__global__ void __launch_bounds__(128, 2) clear() {
  __shared__ int cell[128];
  cell[threadIdx.x] = 0;
}
