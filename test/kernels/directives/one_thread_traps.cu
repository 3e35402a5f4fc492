// Thread 0 does not trap, but every launch does.
// expect: unknown
// expect-message: traps
// gpuproof: block=64 grid=1
__global__ void trap_one(int *out) { // expect-here
  unsigned t = threadIdx.x;
  if (t > 0) __trap();
  out[0] = t;
}
