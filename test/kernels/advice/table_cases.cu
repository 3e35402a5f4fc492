// Only a tag that is none of the listed cases leaves the variable unset.
// expect: unknown
// expect-message: none of the cases that the kernel lists
// gpuproof: block=32 grid=1
__global__ void price(float *out, const int *kinds, const float *in) {
  float sign; // expect-here
  int kind = kinds[threadIdx.x];
  if (kind == 0)
    sign = 1;
  else if (kind == 1)
    sign = -1;
  out[threadIdx.x] = sign * in[threadIdx.x]; // expect-here
}
