// A named barrier counts each warp as full, however many of its lanes have returned.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void named_counts_warps(int *out) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  if (t % 32 >= 16) return;
  tile[t] = t; // expect-here
  asm volatile("barrier.sync 1, 32;" ::: "memory");
  out[t] = tile[t ^ 32]; // expect-here
}
