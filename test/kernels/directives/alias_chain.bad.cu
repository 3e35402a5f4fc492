// Trying each `alias` alone would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
// gpuproof: alias in aux
// gpuproof: alias aux out
__global__ void alias_chain(int *out, int *aux, const int *in) {
  unsigned t = threadIdx.x;
  out[t] = in[t + 1]; // expect-here
  aux[t] = 0; // expect-here
}
