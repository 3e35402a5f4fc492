// Every 2^level-th sample is gathered.
// expect: proved
// gpuproof: block=32 grid=any
__kernel void pyramid(__global const float *in, __global float *out) {
  __local float tile[32];
  float sum = 0;
  for (int level = 0; level < 4; ++level) {
    event_t e = async_work_group_strided_copy(tile, in, 32, 1 << level, 0);
    wait_group_events(1, &e);
    sum += tile[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sum;
}
