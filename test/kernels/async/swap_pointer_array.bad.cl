// An array of two pointers and an array of two events are indexed by a toggle.
// The wait names the wrong event.
// expect: bug race
// expect: bug async
// gpuproof: block=32 grid=any
// gpuproof: requires n >= 1
__kernel void stream(__global const float *in, __global float *out, int n) {
  __local float a[32], b[32];
  __local float *buf[2] = {a, b};
  event_t e[2];
  int cur = 0;
  float sum = 0;
  e[0] = async_work_group_copy(buf[0], in, 32, 0); // expect-here
  for (int k = 0; k < n; ++k) {
    e[1 - cur] = async_work_group_copy(buf[1 - cur], in + (k + 1) * 32, 32, 0);
    wait_group_events(1, &e[1 - cur]);
    sum += buf[cur][get_local_id(0)]; // expect-here
    barrier(CLK_LOCAL_MEM_FENCE);
    cur = 1 - cur;
  }
  wait_group_events(1, &e[cur]); // expect-here
  out[get_global_id(0)] = sum;
}
