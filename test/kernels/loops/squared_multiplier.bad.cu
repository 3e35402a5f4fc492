// Two threads store the numbers of a generator to one element.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void draw(char *out) {
  unsigned long long factor = 2806196910506780709ull, state = 1;
  for (unsigned long long steps = threadIdx.x; steps > 0; steps >>= 1) {
    if (steps & 1)
      state *= factor;
    factor *= factor;
  }
  if (state % 1000 > 500)
    out[threadIdx.x / 2] = threadIdx.x; // expect-here
}
