// The first warp replaces the slots of the second, with others that are as distinct.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void scatter(int *out) {
  __shared__ int slot[64];
  const int t = threadIdx.x;
  slot[t] = t;
  __syncthreads();
  if (t < 32) {
    slot[t + 32] = 63 - t;
    asm volatile("bar.arrive 1, 64;");
  } else {
    asm volatile("bar.sync 1, 64;");
  }
  if (t >= 32) out[slot[t]] = t;
}
