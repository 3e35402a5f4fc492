// Neighbouring lanes swap through shared memory.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void swap(int *out) {
  __shared__ int cell[64];
  cell[threadIdx.x] = out[threadIdx.x];
  __syncwarp();
  out[threadIdx.x] = cell[threadIdx.x ^ 16];
}
