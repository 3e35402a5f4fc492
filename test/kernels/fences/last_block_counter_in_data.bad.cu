// The counter is one of the parts.
// expect: bug race
// gpuproof: block=1 grid=4
// gpuproof: requires scratch[3] == 0
__global__ void finish(unsigned *scratch, unsigned *total) {
  scratch[blockIdx.x] = 1; // expect-here
  __threadfence();
  bool isLast = atomicAdd(&scratch[3], 1) == 3; // expect-here
  __threadfence();
  if (isLast)
    *total = scratch[0] + scratch[1] + scratch[2];
}
