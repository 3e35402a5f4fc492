// Comparing the values of a store with itself only would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void same_value_shifted(int *out) {
  unsigned t = threadIdx.x;
  int2 v = make_int2(1, 2);
  out[t] = v.x; // expect-here
  out[t + 1] = v.y; // expect-here
}
