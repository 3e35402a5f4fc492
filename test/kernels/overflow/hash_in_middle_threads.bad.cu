// The product overflows in all threads but the first and the last.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void hash_guarded(int *out, int n) {
  unsigned t = threadIdx.x;
  if (n == 7) {
    int h = (int)(t * (63 - t)) * 0x7000000;
    out[h == 0 ? t : 0] = t; // expect-here
  }
}
