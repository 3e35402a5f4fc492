// Taking the last iteration to run to its end would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
// gpuproof: requires n >= 1
__global__ void break_skips_barrier(int *out, const int *in, int n) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  for (int i = 0; i < n; i++) {
    tile[t] = i; // expect-here
    if (in[i])
      break;
    __syncthreads();
  }
  out[t] = tile[63 - t]; // expect-here
}
