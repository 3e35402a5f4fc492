// A reduction by a warp is no barrier.
// expect: bug race
// gpuproof: block=32 grid=1
__global__ void count(int *out) {
  __shared__ int cell[32];
  cell[threadIdx.x] = out[threadIdx.x]; // expect-here
  const int set = __reduce_add_sync(~0u, int(threadIdx.x & 1));
  out[threadIdx.x] = cell[31 - threadIdx.x] + set; // expect-here
}
