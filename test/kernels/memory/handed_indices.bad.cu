// The store that makes the slots collide stands after the load, but runs before it.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void scatter(int *out) {
  __shared__ int slot[64];
  const int t = threadIdx.x;
  slot[t] = t;
  __syncthreads();
  if (t >= 32) asm volatile("bar.sync 1, 64;");
  out[slot[t]] = t; // expect-here
  if (t < 32) {
    slot[t + 32] = 63;
    asm volatile("bar.arrive 1, 64;");
  }
}
