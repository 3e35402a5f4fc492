// Taking sorted elements to differ would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
// gpuproof: sorted in
__kernel void sorted_equal(__global int *out, __global const int *in) {
  unsigned t = get_local_id(0);
  out[in[t]] = t; // expect-here
}
