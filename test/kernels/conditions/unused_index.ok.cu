// Neither a copy of all three indices nor a read that cannot be reached opens a dimension.
// expect: proved
// gpuproof: block=64
__device__ unsigned row(bool isFlat) { return isFlat ? 0 : blockIdx.y; }
__global__ void count(int *out) {
  const uint3 block = blockIdx;
  out[(row(true) + block.x) * 64 + threadIdx.x] += 1;
}
