// The reset stands after the addition, but runs between those of the two warps.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void compact(int *out) {
  __shared__ unsigned count;
  const int t = threadIdx.x;
  if (t == 0) count = 0;
  __syncthreads();
  if (t >= 32) asm volatile("bar.sync 1, 64;");
  const unsigned slot = atomicAdd(&count, 1);
  if (t < 32) {
    __syncwarp();
    if (t == 0) count = 0;
    asm volatile("bar.arrive 1, 64;");
  }
  out[slot] = t; // expect-here
}
