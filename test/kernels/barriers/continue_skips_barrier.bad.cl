// Taking each iteration to pass every barrier of the body would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__kernel void continue_skips_barrier(__global int *out, __global const int *in, int n) {
  __local int tile[64];
  unsigned t = get_local_id(0);
  for (int i = 0; i < n; i++) {
    tile[t] = i; // expect-here
    barrier(CLK_LOCAL_MEM_FENCE);
    out[t] += tile[63 - t]; // expect-here
    if (in[i])
      continue;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
