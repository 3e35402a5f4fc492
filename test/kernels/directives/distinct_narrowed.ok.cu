// The correct twin of distinct_narrowed.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
// gpuproof: distinct in
__global__ void distinct_narrowed(int *out, const int *in) {
  unsigned t = threadIdx.x;
  out[in[t]] = t;
}
