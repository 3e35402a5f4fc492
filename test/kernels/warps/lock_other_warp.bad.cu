// Extending lock step to the block would miss this fault.
// expect: bug race
// options: --warp-sync 32
// gpuproof: block=64 grid=1
__global__ void lock_other_warp(int *out) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  tile[t] = t; // expect-here
  out[t] = tile[t ^ 32]; // expect-here
}
