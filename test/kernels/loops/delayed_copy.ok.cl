// The correct twin of delayed_copy.bad.cl.
// expect: proved
// gpuproof: block=64 grid=1
// gpuproof: requires n <= 64
__kernel void delayed_copy(__global int *out, int n) {
  __local int tile[64];
  unsigned t = get_local_id(0);
  tile[t] = t;
  barrier(CLK_LOCAL_MEM_FENCE);
  int previous = 0;
  for (int i = 0; i < n; i++) {
    out[t] += tile[previous];
    previous = i;
  }
}
