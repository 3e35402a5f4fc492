// A register with a name, even one that starts with a dollar, may differ from thread to thread.
// expect: unknown
// expect-message: inline assembly
// gpuproof: block=64 grid=1
__global__ void named_register(unsigned *out) {
  unsigned value;
  asm("mov.u32 %0, $saved;" : "=r"(value)); // expect-here
  out[0] = value;
}
