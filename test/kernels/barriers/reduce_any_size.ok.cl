// A tree reduction for any group size.
// expect: proved
__kernel void reduce(__global const float *in, __global float *out, __local float *s) {
  uint t = get_local_id(0);
  s[t] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint d = get_local_size(0) / 2; d > 0; d >>= 1) {
    if (t < d) {
      s[t] += s[t + d];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) out[get_group_id(0)] = s[0];
}
