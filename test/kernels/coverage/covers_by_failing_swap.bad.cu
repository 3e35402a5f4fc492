// A compare-and-swap may leave its element unwritten.
// expect: bug coverage
// gpuproof: block=64 grid=1
// gpuproof: extent out[64]
// gpuproof: covers out // expect-here
__global__ void cover_cas(int *out) {
  unsigned t = threadIdx.x;
  atomicCAS(out + t, 5, 6);
}
