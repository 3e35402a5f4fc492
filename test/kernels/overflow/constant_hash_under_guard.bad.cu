// The unrolled hash always overflows, which must not rule out all that follows.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void far_hash(int *out, int n) {
  unsigned t = threadIdx.x;
  if (n <= 0) return;
  int h = 17;
  for (int i = 0; i < 8; i++) h = h * 1000003 + i;
  out[h & 63] = t; // expect-here
}
