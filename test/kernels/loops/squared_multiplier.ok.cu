// A generator that skips ahead squares a 64-bit constant, whose powers are too large to follow.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void draw(char *out) {
  unsigned long long factor = 2806196910506780709ull, state = 1;
  for (unsigned long long steps = threadIdx.x; steps > 0; steps >>= 1) {
    if (steps & 1)
      state *= factor;
    factor *= factor;
  }
  if (state % 1000 > 500)
    out[threadIdx.x] = threadIdx.x;
}
