// The triangle of the last thread has a row more than there is room for.
// expect: bug bounds
// gpuproof: block=32 grid=1
// gpuproof: requires n <= 101
// gpuproof: extent out[32 * 5050]
__global__ void diagonal(float *out, int n) {
  float *place = out + threadIdx.x * 5050;
  for (int i = 0; i < n; ++i) {
    *place = threadIdx.x; // expect-here
    place += i + 2;
  }
}
