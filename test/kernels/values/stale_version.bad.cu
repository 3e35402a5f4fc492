// Forwarding a thread's own store past another's would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void stale_version(int *out) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  tile[t] = t;
  __syncthreads();
  tile[63 - t] = 0;
  __syncthreads();
  out[tile[t]] = t; // expect-here
}
