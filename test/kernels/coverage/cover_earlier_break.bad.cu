// Taking an iteration to be reached because its own guard holds would miss this fault.
// expect: bug coverage
// gpuproof: block=64 grid=1
// gpuproof: requires n >= 1 && n <= 1000
// gpuproof: extent out[n * 64]
// gpuproof: covers out // expect-here
__global__ void cover_earlier_break(int *out, int n) {
  unsigned t = threadIdx.x;
  for (int i = 0; i < n; i++) {
    out[i * 64 + t] = 0; // expect-here
    if (i == 5)
      break;
  }
}
