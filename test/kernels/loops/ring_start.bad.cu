// Reducing the first value of a ring index too would miss this fault.
// expect: bug bounds
// gpuproof: block=64 grid=1
// gpuproof: requires u <= 64
__global__ void ring_start(int *out, int n, unsigned u) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  tile[t] = t;
  __syncthreads();
  unsigned p = u;
  for (int i = 0; i < n; i++) {
    out[t] += tile[p]; // expect-here
    p = (p + 1) % 64;
  }
}
