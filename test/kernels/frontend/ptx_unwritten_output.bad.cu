// An output that no instruction writes may differ among threads.
// expect: bug divergence
// expect: bug uninitialised
// gpuproof: block=32 grid=1
__global__ void guard(unsigned n) {
  unsigned reversed, spare;
  asm("brev.b32 %0, %2;" : "=r"(reversed), "=r"(spare) : "r"(n)); // expect-here
  if (spare != 0) // expect-here
    __syncthreads(); // expect-here
}
