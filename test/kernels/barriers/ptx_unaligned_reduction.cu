// The warps may meet at different reductions that lack `.aligned`, which is not modelled.
// expect: unknown
// expect-message: barrier.red
// gpuproof: block=64 grid=1
#define COUNT(n) asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; barrier.red.popc.u32 %0, 0, p; }" : "+r"(n))
__global__ void tally(unsigned *out) {
  unsigned n = 1;
  if (threadIdx.x < 32)
    COUNT(n); // expect-here
  else
    COUNT(n);
  out[threadIdx.x] = n;
}
