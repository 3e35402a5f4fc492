// The correct twin of copy_changes_index.bad.cl.
// expect: proved
// gpuproof: block=64 grid=1
__kernel void copy_changes_index(__global int *out, __global const int *in) {
  __local int tile[64];
  unsigned t = get_local_id(0);
  tile[t] = t;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[tile[t]] = t;
}
