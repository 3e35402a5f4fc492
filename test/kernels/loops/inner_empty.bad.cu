// Taking an inner loop to run at least once would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void inner_empty(int *out, int n) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  for (int i = 0; i < n; i++) {
    tile[t] = i; // expect-here
    __syncthreads();
    out[t] += tile[63 - t]; // expect-here
    for (int j = 0; j < i; j++)
      __syncthreads();
  }
}
