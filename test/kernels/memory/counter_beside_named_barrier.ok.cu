// A counter hands out distinct slots, with named barriers before, between and after.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void compact(int *out) {
  __shared__ unsigned count;
  if (threadIdx.x == 0) count = 0;
  asm volatile("bar.sync 1, 64;");
  const unsigned slot = atomicAdd(&count, 1);
  asm volatile("bar.sync 1, 64;");
  out[slot] = threadIdx.x;
  asm volatile("bar.sync 1, 64;");
}
