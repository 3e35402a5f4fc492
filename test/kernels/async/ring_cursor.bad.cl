// Cursors go round a ring of three by comparison.
// One cursor turns back too early.
// expect: bug race
// gpuproof: block=32 grid=any
__kernel void stream(__global const int *in, __global int *out, int n) {
  __local int ring[3 * 32];
  ring[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  int head = 1, tail = 0, sum = 0;
  for (int k = 0; k < n; ++k) {
    event_t e = async_work_group_copy(ring + head * 32, in + k * 32, 32, 0); // expect-here
    sum += ring[tail * 32 + get_local_id(0)]; // expect-here
    wait_group_events(1, &e);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (++head == 3) head = 0;
    if (++tail == 2) tail = 0;
  }
  out[get_global_id(0)] = sum;
}
