// A null pointer has no elements.
// expect: bug bounds
__global__ void add(float *out, const float *bias) {
  out[threadIdx.x] += bias[threadIdx.x]; // expect-here
}
void run(float *out, const float *bias) { add<<<1, 64>>>(out, nullptr); }
