// The test bounds a sum that wraps, and so says nothing of the counter.
// expect: bug divergence
// gpuproof: block=64 grid=1
// gpuproof: requires u <= 8
__global__ void halo_plus(int *out, unsigned u) {
  unsigned t = threadIdx.x;
  for (unsigned i = t - u; i + u < 64 + u; i += 64) { if (i < 64) out[i] = 1; __syncthreads(); } // expect-here
}
