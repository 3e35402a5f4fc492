// Reading `i != n` as `i < n` would miss this fault.
// expect: bug bounds
// gpuproof: block=64 grid=1
__global__ void stepped_over(int *out) {
  unsigned t = threadIdx.x;
  int a[8];
  for (unsigned i = 0; i != 7; i += 2)
    a[i] = t; // expect-here
  out[t] = a[0];
}
