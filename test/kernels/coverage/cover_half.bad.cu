// Counting a partly written element as written would miss this fault.
// expect: bug coverage
// gpuproof: block=64 grid=1
// gpuproof: extent out[64]
// gpuproof: covers out // expect-here
__global__ void cover_half(int *out) {
  unsigned t = threadIdx.x;
  ((short *)out)[2 * t] = 0; // expect-here
}
