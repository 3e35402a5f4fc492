// The index leaves its type only after 65,536 iterations.
// expect: bug overflow
// gpuproof: block=1 grid=1
__global__ void diagonal(float *out, const float *packed) {
  float sum = 0;
  for (int i = 0, at = 0; i < 100000; ++i) {
    sum += packed[at];
    at += i; // expect-here
  }
  *out = sum;
}
