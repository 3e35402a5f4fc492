// Two halves are carved from a __local argument, each as long as an argument says.
// expect: proved
// gpuproof: block=32 grid=any
// gpuproof: requires len >= 32 && len <= 4096
// gpuproof: extent pool[2 * len]
__kernel void stream(__global const float *in, __global float *out, __local float *pool, int len, int n) {
  __local float *front = pool, *back = pool + len;
  for (int j = get_local_id(0); j < len; j += 32) front[j] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    event_t e = async_work_group_copy(back, in + k * len, len, 0);
    for (int j = get_local_id(0); j < len; j += 32) sum += front[j];
    wait_group_events(1, &e);
    barrier(CLK_LOCAL_MEM_FENCE);
    __local float *old = front;
    front = back;
    back = old;
  }
  out[get_global_id(0)] = sum;
}
