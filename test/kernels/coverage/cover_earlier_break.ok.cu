// The correct twin of cover_earlier_break.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
// gpuproof: requires n >= 1 && n <= 1000
// gpuproof: extent out[n * 64]
// gpuproof: covers out
__global__ void cover_earlier_break(int *out, int n) {
  unsigned t = threadIdx.x;
  for (int i = 0; i < n; i++) {
    out[i * 64 + t] = 0;
  }
}
