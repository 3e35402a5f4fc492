// An address that comes from an argument belongs to no known variable.
// expect: unknown
// expect-message: shared address
// gpuproof: block=1 grid=1
__global__ void poke(unsigned address) { asm volatile("st.shared.u32 [%0], 0;" ::"r"(address)); } // expect-here
