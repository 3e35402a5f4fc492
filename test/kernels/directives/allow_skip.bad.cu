// Letting an allowed barrier order a thread that skips it would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void allow_skip(int *out) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  tile[t] = t; // expect-here
  if (t < 32)
    __syncthreads(); // gpuproof: allow divergence -- the rest leave
  out[t] = tile[63 - t]; // expect-here
}
