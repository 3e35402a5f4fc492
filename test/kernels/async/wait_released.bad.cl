// A copy is made in every other iteration.
// The wait is made in all.
// expect: bug async
// gpuproof: block=32 grid=any
__kernel void stream(__global const float *in, __global float *out, int n) {
  __local float tile[32];
  event_t e;
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    if (k % 2 == 0) e = async_work_group_copy(tile, in + k * 16, 32, 0);
    wait_group_events(1, &e); // expect-here
    sum += tile[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sum;
}
