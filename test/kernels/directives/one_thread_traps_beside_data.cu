// One thread traps whatever the data, so no launch ends.
// expect: unknown
// expect-message: traps
// gpuproof: block=64 grid=1
__global__ void trap_one(int *out, const int *in) { // expect-here
  unsigned t = threadIdx.x;
  if (in[t] < 0) __trap();
  if (t == 37) __trap();
  if (t == 37 || t == 38) out[0] = t;
}
