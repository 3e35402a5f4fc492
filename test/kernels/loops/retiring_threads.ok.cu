// Strides halve and double only in the threads that still take part.
// expect: proved
// options: --timeout 150
// gpuproof: block=16 grid=1
__global__ void fold(int *out, unsigned levels) {
  __shared__ int cell[32];
  unsigned active = 16, gap = 1, mine = 2 * threadIdx.x;
  for (unsigned level = 0; level < levels; ++level) {
    if (threadIdx.x < active) {
      cell[mine] += cell[mine + gap];
      active >>= 1;
      gap <<= 1;
      mine <<= 1;
    }
    __syncthreads();
  }
}
