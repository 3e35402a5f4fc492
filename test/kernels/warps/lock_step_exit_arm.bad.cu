// Lock step does not order an arm that leaves the loop with the rest of its iteration.
// expect: bug race
// options: --warp-sync 32
// gpuproof: block=32 grid=1
__global__ void lock_break(int *out, int n) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  for (int i = 0; i < n; i++) {
    if (t == 0) { tile[0] = 1; break; } // expect-here
    out[t] = tile[0]; // expect-here
  }
}
