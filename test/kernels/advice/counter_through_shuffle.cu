// expect: bug race
// expect-message: if the host's initial values rule that out
// gpuproof: block=32 grid=2
__global__ void append(int *out, int *counters) {
  int start = 0;
  if (threadIdx.x == 0)
    start = atomicAdd(&counters[blockIdx.x], 32);
  start = __shfl_sync(0xffffffff, start, 0);
  out[start + threadIdx.x] = blockIdx.x; // expect-here
}
