// Each of eight warps waits for the one before it, but the first signals before it waits.
// expect: proved
// gpuproof: block=256 grid=1
__global__ void ring(int *out) {
  const int warp = threadIdx.x / 32;
  if (warp == 0) asm volatile("bar.arrive 2, 64;");
  asm volatile("bar.sync %0, 64;" ::"r"(warp + 1));
  if (warp != 0) asm volatile("bar.arrive %0, 64;" ::"r"((warp + 1) % 8 + 1));
  out[threadIdx.x] = 1;
}
