// The second fence reaches only its own block.
// expect: bug race
// gpuproof: block=1 grid=2
// gpuproof: requires tickets[0] == 0
__global__ void last_block(int *parts, unsigned *tickets, int *total) {
  unsigned ticket;
  asm volatile("st.global.cg.u32 [%0], %1; membar.gl;" ::"l"(parts + blockIdx.x), "r"(blockIdx.x)); // expect-here
  asm volatile("atom.global.add.u32 %0, [%1], 1;" : "=r"(ticket) : "l"(tickets));
  asm volatile("fence.acq_rel.cta;");
  if (ticket == gridDim.x - 1)
    *total = parts[0] + parts[1]; // expect-here
}
