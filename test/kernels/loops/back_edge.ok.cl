// The correct twin of back_edge.bad.cl.
// expect: proved
// gpuproof: block=64 grid=1
__kernel void back_edge(__global int *out, int n) {
  __local int tile[64];
  unsigned t = get_local_id(0);
  for (int i = 0; i < n; i++) {
    tile[t] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[t] += tile[63 - t];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
