// The correct twin of break_skips_barrier.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
// gpuproof: requires n >= 1
__global__ void break_skips_barrier(int *out, const int *in, int n) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  for (int i = 0; i < n; i++) {
    tile[t] = i;
    __syncthreads();
    if (in[i])
      break;
  }
  out[t] = tile[63 - t];
}
