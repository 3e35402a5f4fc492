// Before sm_70 every barrier is aligned, so the warps may not meet at different instructions.
// expect: bug divergence
// options: --arch sm_60
// gpuproof: block=64 grid=1
__global__ void handover(int *out) {
  __shared__ int tile[32];
  if (threadIdx.x < 32) { // expect-here
    tile[threadIdx.x] = threadIdx.x;
    asm volatile("barrier.sync 0;" ::: "memory"); // expect-here
  } else {
    asm volatile("barrier.sync 0;" ::: "memory"); // expect-here
    out[threadIdx.x] = tile[threadIdx.x - 32];
  }
}
