// The correct twin of cover_half.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
// gpuproof: extent out[64]
// gpuproof: covers out
__global__ void cover_half(int *out) {
  unsigned t = threadIdx.x;
  out[t] = 0;
}
