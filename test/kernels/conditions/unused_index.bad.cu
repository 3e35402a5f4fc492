// The row is read and then forgotten, so there is more than one row of blocks.
// expect: bug race
// gpuproof: block=64
__global__ void count(int *out) {
  unsigned row = blockIdx.y;
  out[threadIdx.x] += 1; // expect-here
}
