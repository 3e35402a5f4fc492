// Results are written back from one buffer while the next is filled.
// There is no barrier between filling and copying.
// expect: bug race
// gpuproof: block=32 grid=any
// gpuproof: requires n >= 2 && n <= 1024
__kernel void produce(__global int *out, int n) {
  __local int buf[2][32];
  event_t e[2];
  for (int k = 0; k < n; ++k) {
    if (k >= 2) wait_group_events(1, &e[k & 1]);
    buf[k & 1][get_local_id(0)] = k; // expect-here
    e[k & 1] = async_work_group_copy(out + (get_group_id(0) * n + k) * 32, buf[k & 1], 32, 0); // expect-here
  }
  wait_group_events(2, e);
}
