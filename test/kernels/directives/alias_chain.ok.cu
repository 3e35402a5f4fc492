// The correct twin of alias_chain.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
// gpuproof: alias in aux
// gpuproof: alias aux out
__global__ void alias_chain(int *out, int *aux, const int *in) {
  unsigned t = threadIdx.x;
  out[t] = in[t];
  aux[t] = 0;
}
