// Letting any wait complete a copy would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__kernel void copy_wrong_event(__global int *out, __global const int *in) {
  __local int tile[64];
  unsigned t = get_local_id(0);
  __local int other[64];
  event_t a = async_work_group_copy(tile, in, 64, 0); // expect-here
  event_t b = async_work_group_copy(other, in, 64, 0);
  wait_group_events(1, &b);
  out[t] = tile[t]; // expect-here
  wait_group_events(1, &a);
}
