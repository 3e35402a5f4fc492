// The counter lies in the buffer that holds the parts, after them.
// expect: proved
// gpuproof: block=1 grid=4
// gpuproof: requires scratch[4] == 0
__global__ void finish(unsigned *scratch, unsigned *total) {
  scratch[blockIdx.x] = 1;
  __threadfence();
  bool isLast = atomicAdd(&scratch[4], 1) == 3;
  __threadfence();
  if (isLast)
    *total = scratch[0] + scratch[1] + scratch[2];
}
