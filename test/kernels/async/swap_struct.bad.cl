// Each buffer travels with its tile number in a struct.
// No barrier keeps the next copy from slow readers.
// expect: bug race
typedef struct { __local int *data; int tile; } Stage;
// gpuproof: block=32 grid=any
__kernel void stream(__global const int *in, __global int *out, int n) {
  __local int a[32], b[32];
  Stage now = {a, 0}, next = {b, 1};
  int sum = 0;
  event_t e = async_work_group_copy(now.data, in, 32, 0);
  wait_group_events(1, &e);
  while (now.tile < n) {
    e = async_work_group_copy(next.data, in + next.tile * 32, 32, 0); // expect-here
    sum += now.data[get_local_id(0) ^ 1]; // expect-here
    wait_group_events(1, &e);
    Stage done = now;
    now = next;
    next = done;
    next.tile += 2;
  }
  out[get_global_id(0)] = sum;
}
