// The call may wait for the flag that the first block releases.
// expect: unknown
// expect-message: a call to 'await'
// gpuproof: block=1 grid=2
__device__ void await(int *);
__global__ void relay(int *data, int *flag, int *out) {
  if (blockIdx.x == 0) {
    *data = 1;
    __threadfence();
    atomicExch(flag, 1);
  } else {
    await(flag); // expect-here
    *out = *data;
  }
}
