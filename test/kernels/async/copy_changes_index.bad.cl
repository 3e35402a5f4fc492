// Forwarding a store past a copy would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__kernel void copy_changes_index(__global int *out, __global const int *in) {
  __local int tile[64];
  unsigned t = get_local_id(0);
  tile[t] = t;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t e = async_work_group_copy(tile, in, 64, 0);
  wait_group_events(1, &e);
  out[tile[t]] = t; // expect-here
}
