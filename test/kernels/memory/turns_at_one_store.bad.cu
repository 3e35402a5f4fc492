// Two warps take turns at one store, so the first does not read back what it stored.
// expect: bug bounds
// gpuproof: block=64 grid=1
__global__ void turns(int *out) {
  __shared__ int slot[32], table[32];
  const int t = threadIdx.x;
  if (t >= 32) asm volatile("bar.sync 1, 64;");
  slot[t % 32] = t;
  if (t < 32) asm volatile("bar.arrive 1, 64;");
  asm volatile("bar.sync 2, 64;");
  if (t < 32) table[slot[t]] = 1; // expect-here
}
