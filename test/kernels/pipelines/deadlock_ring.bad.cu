// Each of eight warps waits for the one before it, at a barrier whose number it computes.
// expect: bug divergence
// gpuproof: block=256 grid=1
__global__ void ring(int *out) {
  const int warp = threadIdx.x / 32;
  asm volatile("bar.sync %0, 64;" ::"r"(warp + 1));  // expect-here
  asm volatile("bar.arrive %0, 64;" ::"r"((warp + 1) % 8 + 1));
  out[threadIdx.x] = 1;
}
