// The correct twin of delay_line.bad.cu.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void delay_line(float *out, int n) {
  float unset = 1;
  float first = 0, second = 0, third = 0;
  for (int k = 0; k < n; ++k) {
    out[threadIdx.x] = third;
    third = second;
    second = first;
    first = unset;
  }
}
