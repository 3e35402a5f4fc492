// The odd lanes read before their barrier.
// expect: bug race
// gpuproof: block=48 grid=1
__global__ void pairs(int *out) {
  __shared__ int tile[24];
  if (threadIdx.x % 2 == 0) {
    tile[threadIdx.x / 2] = threadIdx.x; // expect-here
    __nvvm_barrier_sync(0);
  } else {
    out[threadIdx.x] = tile[threadIdx.x / 2]; // expect-here
    __nvvm_barrier_sync(0);
  }
}
