// Streams sources through two swapped buffers that the host sizes by the work-group.
// Each copy is waited for a round too late.
// expect: bug race
float influence(float4 s, float x) {
  float sum = 0;
  for (int a = 0; a < 4; a++)
    for (int b = 0; b < 4; b++) {
      float4 d = s + (float4)(a, b, x, 0);
      sum += dot(d, d) * s.w + length(d.xyz);
    }
  return sum;
}
__kernel void gather(__global const float4 *source, __global float *out, __local float4 *now, __local float4 *later, int count) {
  int size = get_local_size(0);
  float sum = 0, x = get_global_id(0);
  event_t e = async_work_group_copy(now, source, size, 0);  // expect-here
  for (int round = 1; round < count / size; round++) {
    event_t next = async_work_group_copy(later, source + round * size, size, 0);  // expect-here
    for (int j = 0; j < size; j++) sum += influence(now[j], x);  // expect-here
    wait_group_events(1, &e);
    e = next;
    barrier(CLK_LOCAL_MEM_FENCE);
    __local float4 *spent = now; now = later; later = spent;
  }
  wait_group_events(1, &e);
  out[get_global_id(0)] = sum;
}
