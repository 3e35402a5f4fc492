// Events are swapped with their buffers.
// expect: proved
// gpuproof: block=32 grid=any
__kernel void stream(__global const float *in, __global float *out, int n) {
  __local float a[32], b[32];
  __local float *front = a, *back = b;
  float sum = 0;
  event_t ready = async_work_group_copy(front, in, 32, 0);
  for (int k = 0; k < n; ++k) {
    event_t pending = async_work_group_copy(back, in + (k + 1) * 32, 32, 0);
    wait_group_events(1, &ready);
    sum += front[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    __local float *old = front;
    front = back;
    back = old;
    ready = pending;
  }
  wait_group_events(1, &ready);
  out[get_global_id(0)] = sum;
}
