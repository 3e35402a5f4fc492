// A loop that can end only by wrapping must not be assumed not to wrap.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void mask_loop(int *out, int n, unsigned u) {
  unsigned t = threadIdx.x;
  if (n != 3) return;
  int c = 0;
  for (unsigned m = 1; m > 0; m <<= 1) c += (u & m) != 0;
  out[c] = t; // expect-here
}
