// Streams sources through two swapped buffers, with no barrier at the end of a round.
// How often the innermost loop runs depends on floats.
// expect: bug race
float influence(float4 s, float x) {
  float sum = 0;
  for (int a = 0; a < 4; a++)
    for (int b = 0; b < 4; b++) {
      float4 d = s + (float4)(a, b, x, 0);
      sum += dot(d, d) * s.w + length(d.xyz);
    }
  while (sum > 1e3f) sum *= 0.5f;
  return sum;
}
__kernel void gather(__global const float4 *source, __global float *out, __local float4 *now, __local float4 *later, int count) {
  int size = get_local_size(0);
  float sum = 0, x = get_global_id(0);
  event_t e = async_work_group_copy(now, source, size, 0);
  wait_group_events(1, &e);
  for (int round = 1; round < count / size; round++) {
    e = async_work_group_copy(later, source + round * size, size, 0);   // expect-here
    for (int j = 0; j < size; j++) sum += influence(now[j], x);   // expect-here
    wait_group_events(1, &e);
    __local float4 *spent = now; now = later; later = spent;
  }
  out[get_global_id(0)] = sum;
}
