// Two dimensions share a stride, which no size mends.
// expect: bug race
kernel void negate(global char *data, int n0, ulong s0, ulong s1, ulong s2) {
  for (int i = get_local_id(0); i < n0; i += get_local_size(0))
    *(global float *)(data + get_group_id(1) * s1 + get_group_id(0) * s1 + i * s0) *= -1; // expect-here
}
