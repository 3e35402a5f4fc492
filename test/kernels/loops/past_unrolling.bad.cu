// Stopping after a fixed number of iterations would miss this fault.
// expect: bug bounds
// gpuproof: block=64 grid=1
__global__ void past_unrolling(int *out) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  tile[t] = t;
  __syncthreads();
  unsigned x = 1;
  for (int i = 0; i < 100; i++) {
    out[t] += tile[i]; // expect-here
    x *= 3;
    if (x == 0)
      break;
  }
}
