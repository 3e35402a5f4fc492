// Reading `(u & (u - 1)) == 0` as a power of two would miss this fault.
// expect: bug bounds
// gpuproof: block=64 grid=1
__global__ void zero_is_power(int *out, unsigned u) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  tile[t] = t;
  __syncthreads();
  if ((u & (u - 1)) == 0 && u <= 64)
    out[t] = tile[u - 1]; // expect-here
}
