// Vectors are copied into a pool of bytes and read as scalars.
// The offset of the second half counts floats, not bytes.
// expect: bug race
// gpuproof: block=64 grid=any
__kernel void stream(__global const float4 *in, __global float *out, int n) {
  __local char pool[512] __attribute__((aligned(16)));
  ((__local float *)pool)[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  int offset = 0;
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    event_t e = async_work_group_copy((__local float4 *)(pool + (offset ^ 64)), in + k * 16, 16, 0); // expect-here
    sum += ((__local float *)(pool + offset))[get_local_id(0)]; // expect-here
    wait_group_events(1, &e);
    barrier(CLK_LOCAL_MEM_FENCE);
    offset ^= 64;
  }
  out[get_global_id(0)] = sum;
}
