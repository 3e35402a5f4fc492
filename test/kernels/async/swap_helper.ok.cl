// Two buffers are swapped by a helper.
// expect: proved
void exchange(__local float **a, __local float **b) {
  __local float *old = *a;
  *a = *b;
  *b = old;
}
// gpuproof: block=32 grid=any
__kernel void stream(__global const float *in, __global float *out, int n) {
  __local float a[32], b[32];
  __local float *front = a, *back = b;
  float sum = 0;
  event_t e = async_work_group_copy(front, in, 32, 0);
  for (int k = 1; k < n; ++k) {
    wait_group_events(1, &e);
    barrier(CLK_LOCAL_MEM_FENCE);
    e = async_work_group_copy(back, in + k * 32, 32, 0);
    sum += front[31 - get_local_id(0)];
    exchange(&front, &back);
  }
  wait_group_events(1, &e);
  out[get_global_id(0)] = sum;
}
