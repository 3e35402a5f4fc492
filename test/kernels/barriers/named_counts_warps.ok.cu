// The correct twin of named_counts_warps.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void named_counts_warps(int *out) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  if (t % 32 >= 16) return;
  tile[t] = t;
  asm volatile("barrier.sync 1, 64;" ::: "memory");
  out[t] = tile[t ^ 32];
}
