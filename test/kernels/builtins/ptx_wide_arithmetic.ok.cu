// Funnel shifts and a chain of carries give what 64-bit arithmetic does.
// expect: proved
// gpuproof: block=1 grid=1
__global__ void wide(unsigned low, unsigned high) {
  const unsigned long long pair = (unsigned long long)high << 32 | low;
  unsigned left, right, clamped, sum0, sum1, sum2;
  asm("shf.l.wrap.b32 %0, %1, %2, 45;" : "=r"(left) : "r"(low), "r"(high));
  asm("shf.r.wrap.b32 %0, %1, %2, 13;" : "=r"(right) : "r"(low), "r"(high));
  asm("shf.r.clamp.b32 %0, %1, %2, 45;" : "=r"(clamped) : "r"(low), "r"(high));
  // gpuproof: assert left == (unsigned)(pair >> 19) && right == (unsigned)(pair >> 13)
  // gpuproof: assert clamped == high
  asm("add.cc.u32 %0, %3, 1; addc.cc.u32 %1, %4, 0; addc.u32 %2, 0, 0;"
      : "=&r"(sum0), "=&r"(sum1), "=r"(sum2)
      : "r"(low), "r"(high));
  // gpuproof: assert ((unsigned long long)sum1 << 32 | sum0) == pair + 1
  // gpuproof: assert sum2 == (pair + 1 == 0)
}
