// The outer loop's barrier does not stand between two rounds of the inner one.
// expect: bug race
// gpuproof: block=64 grid=1
__kernel void rounds(__global int *out, int n, int m) {
  __local int tile[65];
  int t = get_local_id(0);
  tile[t + 1] = 0;
  for (int i = 0; i < n; ++i) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < m; ++j) {
      out[t] += tile[t + 1]; // expect-here
      barrier(CLK_LOCAL_MEM_FENCE);
      tile[t] = j; // expect-here
    }
  }
}
