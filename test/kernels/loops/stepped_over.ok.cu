// The correct twin of stepped_over.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void stepped_over(int *out) {
  unsigned t = threadIdx.x;
  int a[8];
  for (unsigned i = 0; i != 8; i += 2)
    a[i] = t;
  out[t] = a[0];
}
