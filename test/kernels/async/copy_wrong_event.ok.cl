// The correct twin of copy_wrong_event.bad.cl.
// expect: proved
// gpuproof: block=64 grid=1
__kernel void copy_wrong_event(__global int *out, __global const int *in) {
  __local int tile[64];
  unsigned t = get_local_id(0);
  __local int other[64];
  event_t a = async_work_group_copy(tile, in, 64, 0);
  event_t b = async_work_group_copy(other, in, 64, 0);
  wait_group_events(1, &a);
  out[t] = tile[t];
  wait_group_events(1, &b);
}
