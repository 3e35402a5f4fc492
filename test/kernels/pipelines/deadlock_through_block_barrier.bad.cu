// The first warp waits for the second, the second for the third, and the third for the whole block.
// expect: bug divergence
// gpuproof: block=96 grid=1
__global__ void chain(int *out) {
  const int warp = threadIdx.x / 32;
  if (warp == 0) asm volatile("bar.sync 1, 64;");
  if (warp == 1) asm volatile("bar.sync 2, 64;");  // expect-here
  if (warp == 1) asm volatile("bar.arrive 1, 64;");
  __syncthreads();  // expect-here
  if (warp == 2) asm volatile("bar.arrive 2, 64;");
  out[threadIdx.x] = 1;
}
