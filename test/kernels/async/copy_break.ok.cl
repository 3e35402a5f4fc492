// The correct twin of copy_break.bad.cl.
// expect: proved
// gpuproof: block=64 grid=1
__kernel void copy_break(__global const int *in, int n) {
  __local int tile[64];
  for (int i = 0; i < n; i++) {
    event_t e = async_work_group_copy(tile, in, 64, 0);
    wait_group_events(1, &e);
  }
}
