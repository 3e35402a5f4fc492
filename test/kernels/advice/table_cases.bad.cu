// A flag has another value than the one that is tested.
// expect: bug uninitialised
// gpuproof: block=32 grid=1
__global__ void price(float *out, const int *kinds, const float *in) {
  float sign; // expect-here
  int kind = kinds[threadIdx.x];
  if (kind == 0)
    sign = 1;
  out[threadIdx.x] = sign * in[threadIdx.x]; // expect-here
}
