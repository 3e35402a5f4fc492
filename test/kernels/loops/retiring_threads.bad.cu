// Each thread reaches as far as its neighbour's own cell.
// expect: bug race
// expect: bug bounds
// gpuproof: block=16 grid=1
__global__ void fold(int *out, unsigned levels) {
  __shared__ int cell[32];
  unsigned active = 16, gap = 1, mine = 2 * threadIdx.x;
  for (unsigned level = 0; level < levels; ++level) {
    if (threadIdx.x < active) {
      cell[mine] += cell[mine + 2 * gap]; // expect-here
      active >>= 1;
      gap <<= 1;
      mine <<= 1;
    }
    __syncthreads();
  }
}
