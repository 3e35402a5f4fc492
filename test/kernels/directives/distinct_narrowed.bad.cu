// Taking parts of distinct elements to be distinct would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
// gpuproof: distinct in
__global__ void distinct_narrowed(int *out, const int *in) {
  unsigned t = threadIdx.x;
  out[(short)in[t]] = t; // expect-here
}
