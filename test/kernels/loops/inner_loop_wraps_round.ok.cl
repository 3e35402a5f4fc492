// Each round of the inner loop ends with a barrier.
// expect: proved
// gpuproof: block=64 grid=1
__kernel void rounds(__global int *out, int n, int m) {
  __local int tile[65];
  int t = get_local_id(0);
  tile[t + 1] = 0;
  for (int i = 0; i < n; ++i) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < m; ++j) {
      out[t] += tile[t + 1];
      barrier(CLK_LOCAL_MEM_FENCE);
      tile[t] = j;
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
}
