// The offset from one object leads into the other, so the access is not the first one's.
// expect: bug race
// expect-message: computed from those of two objects
// gpuproof: block=64 grid=1
__global__ void ptr_blend(int *out, int *aux, int n) {
  unsigned t = threadIdx.x;
  int *p = (int *)((size_t)out + (n & 1) * ((size_t)aux - (size_t)out));
  p[t + 1] = 1; // expect-here
  aux[t] = 2; // expect-here
}
