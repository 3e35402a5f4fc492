// Comparing only equal and adjacent iterations would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__kernel void skipped_iterations(__global int *out, int n) {
  __local int tile[64];
  unsigned t = get_local_id(0);
  for (int i = 0; i < n; i++) {
    if (i == 2)
      tile[t] = i; // expect-here
    if (i == 7)
      out[t] = tile[63 - t]; // expect-here
    if (i > 7)
      barrier(CLK_LOCAL_MEM_FENCE);
  }
}
