// A value that was never set comes out of the line after three iterations.
// expect: bug uninitialised
// gpuproof: block=32 grid=1
__global__ void delay_line(float *out, int n) {
  float unset; // expect-here
  float first = 0, second = 0, third = 0;
  for (int k = 0; k < n; ++k) {
    out[threadIdx.x] = third; // expect-here
    third = second;
    second = first;
    first = unset;
  }
}
