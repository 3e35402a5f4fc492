// Comparing the values of stores that differ in width would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void same_value_width(int *out) {
  unsigned t = threadIdx.x;
  if (t == 0)
    out[0] = 1; // expect-here
  else
    ((char *)out)[1] = 1; // expect-here
}
