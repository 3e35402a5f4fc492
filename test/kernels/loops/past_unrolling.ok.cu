// The correct twin of past_unrolling.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void past_unrolling(int *out) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  tile[t] = t;
  __syncthreads();
  unsigned x = 1;
  for (int i = 0; i < 64; i++) {
    out[t] += tile[i];
    x *= 3;
    if (x == 0)
      break;
  }
}
