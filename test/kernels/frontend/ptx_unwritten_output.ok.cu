// An output that the assembly computes from a uniform input is uniform.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void guard(unsigned n) {
  unsigned reversed, spare;
  asm("brev.b32 %0, %2;" : "=r"(reversed), "=r"(spare) : "r"(n));
  if (reversed != 0)
    __syncthreads();
}
