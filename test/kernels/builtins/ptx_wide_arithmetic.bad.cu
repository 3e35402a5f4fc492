// The carry of the low words changes the high word.
// expect: bug assertion
// gpuproof: block=1 grid=1
__global__ void wide(unsigned low, unsigned high) {
  unsigned sum0, sum1;
  asm("add.cc.u32 %0, %2, 1; addc.u32 %1, %3, 0;" : "=&r"(sum0), "=r"(sum1) : "r"(low), "r"(high));
  // gpuproof: assert sum1 == high  // expect-here
}
