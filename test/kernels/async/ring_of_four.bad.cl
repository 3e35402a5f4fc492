// A ring of four keeps three copies in flight.
// The refill comes before the barrier.
// expect: bug race
// gpuproof: block=32 grid=any
// gpuproof: requires n >= 3
__kernel void stream(__global const int *in, __global int *out, int n) {
  __local int ring[4][32];
  event_t e[4];
  int sum = 0;
  for (int k = 0; k < 3; ++k) e[k] = async_work_group_copy(ring[k], in + k * 32, 32, 0);
  for (int k = 0; k < n; ++k) {
    if (k + 3 < n) e[(k + 3) % 4] = async_work_group_copy(ring[(k + 3) % 4], in + (k + 3) * 32, 32, 0); // expect-here
    barrier(CLK_LOCAL_MEM_FENCE);
    wait_group_events(1, &e[k % 4]);
    sum += ring[k % 4][get_local_id(0)]; // expect-here
  }
  out[get_global_id(0)] = sum;
}
