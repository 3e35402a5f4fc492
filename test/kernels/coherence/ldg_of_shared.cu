// The instruction takes a global address.
// expect: unknown
// expect-message: '__ldg', of shared memory
// options: --checks race,divergence,bounds
// gpuproof: block=32 grid=1
__global__ void lookup(int *out) {
  __shared__ int table[32];
  out[threadIdx.x] = __ldg(table + threadIdx.x); // expect-here
}
