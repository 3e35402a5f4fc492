// The lanes ask lane 1, which has reserved nothing.
// expect: bug race
// gpuproof: block=128 grid=16
// gpuproof: requires count[0] == 0
__global__ void append(unsigned *count, int *out) {
  const unsigned lane = threadIdx.x % 32;
  unsigned first = 0;
  if (lane == 0)
    first = atomicAdd(count, 32);
  first = __shfl_sync(~0u, first, 1);
  out[first + lane] = threadIdx.x; // expect-here
}
