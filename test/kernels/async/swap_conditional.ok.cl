// A flag chooses the buffers.
// expect: proved
// gpuproof: block=32 grid=any
__kernel void stream(__global const float *in, __global float *out, uint n) {
  __local float a[32], b[32];
  bool odd = false;
  float sum = 0;
  a[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint k = 0; k < n; ++k, odd = !odd) {
    event_t e = async_work_group_copy(odd ? a : b, in + k * 32, 32, 0);
    sum += (odd ? b : a)[31 - get_local_id(0)];
    wait_group_events(1, &e);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sum;
}
