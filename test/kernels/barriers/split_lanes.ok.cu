// Even the lanes of one warp may meet at different instructions.
// expect: proved
// gpuproof: block=48 grid=1
__global__ void pairs(int *out) {
  __shared__ int tile[24];
  if (threadIdx.x % 2 == 0) {
    tile[threadIdx.x / 2] = threadIdx.x;
    __nvvm_barrier_sync(0);
  } else {
    __nvvm_barrier_sync(0);
    out[threadIdx.x] = tile[threadIdx.x / 2];
  }
}
