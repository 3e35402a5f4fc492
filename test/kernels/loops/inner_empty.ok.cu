// The correct twin of inner_empty.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void inner_empty(int *out, int n) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  for (int i = 0; i < n; i++) {
    tile[t] = i;
    __syncthreads();
    out[t] += tile[63 - t];
    for (int j = -1; j < i; j++)
      __syncthreads();
  }
}
