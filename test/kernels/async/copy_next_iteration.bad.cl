// Treating a wait as a barrier would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__kernel void copy_next_iteration(__global int *out, __global const int *in, int n) {
  __local int tile[64];
  unsigned t = get_local_id(0);
  for (int i = 0; i < n; i++) {
    event_t e = async_work_group_copy(tile, in, 64, 0); // expect-here
    wait_group_events(1, &e);
    out[t] += tile[t]; // expect-here
  }
}
