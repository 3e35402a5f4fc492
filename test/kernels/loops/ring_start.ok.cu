// The correct twin of ring_start.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
// gpuproof: requires u <= 63
__global__ void ring_start(int *out, int n, unsigned u) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  tile[t] = t;
  __syncthreads();
  unsigned p = u;
  for (int i = 0; i < n; i++) {
    out[t] += tile[p];
    p = (p + 1) % 64;
  }
}
