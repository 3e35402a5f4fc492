// Giving a rotation of three buffers the period of a swap would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void swap_period(int *out, int n) {
  unsigned t = threadIdx.x;
  __shared__ int a[64], b[64], c[64];
  b[t] = c[t] = 0;
  __syncthreads();
  int *p = a, *q = b, *r = c;
  for (int i = 0; i < n; i++) {
    p[t] = i; // expect-here
    out[t] += q[63 - t]; // expect-here
    int *old = p;
    p = q;
    q = r;
    r = old;
    if (i % 2)
      __syncthreads();
  }
}
