// The first warp waits for the second, and the second for the third, before all three meet.
// expect: proved
// gpuproof: block=96 grid=1
__global__ void chain(int *out) {
  const int warp = threadIdx.x / 32;
  if (warp == 0) asm volatile("bar.sync 1, 64;");
  if (warp == 1) asm volatile("bar.sync 2, 64;");
  if (warp == 1) asm volatile("bar.arrive 1, 64;");
  if (warp == 2) asm volatile("bar.arrive 2, 64;");
  __syncthreads();
  out[threadIdx.x] = 1;
}
