// The arm that returns may run after the other lanes' later iterations, or before them.
// expect: unknown
// expect-message: a race on 'tile': the prover has no rule for how these threads are ordered
// options: --warp-sync 32
// gpuproof: block=32 grid=1
__global__ void leave_early(int *out, int n) {
  __shared__ int tile[1];
  tile[0] = 0;
  __syncthreads();
  for (int i = 0; i < n; i++) {
    out[threadIdx.x] = tile[0]; // expect-here
    if (threadIdx.x == 0) {
      tile[0] = 1; // expect-here
      return;
    }
  }
}
