// Sums of products saturate at both ends.
// expect: proved
// gpuproof: block=4 grid=1
__kernel void saturate(__global int *out) {
  const uchar t = get_local_id(0);
  // gpuproof: assert mad_sat((char)-100, (char)2, (char)t) == -128
  // gpuproof: assert mad_sat((char)100, (char)2, (char)-100) == 100
  // gpuproof: assert mad_sat(LONG_MIN, -1L, 0L) == LONG_MAX
  // gpuproof: assert mad_sat(UINT_MAX, 1U, 1U) == UINT_MAX
  out[mad_sat(t, (uchar)50, (uchar)60)] = t;
}
