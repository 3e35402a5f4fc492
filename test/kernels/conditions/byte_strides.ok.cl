// Each stride of a tensor must span the dimensions below it.
// expect: conditional
// expect-condition: requires s0 >= 4
// expect-condition: requires s1 >= n0 * (long)s0
// expect-condition: requires s2 >= (long)s1 * (long)get_num_groups(0)
// expect-condition: requires (long)s0 % 4 == 0 && (long)s1 % 4 == 0 && (long)s2 % 4 == 0
kernel void negate(global char *data, int n0, ulong s0, ulong s1, ulong s2) {
  for (int i = get_local_id(0); i < n0; i += get_local_size(0))
    *(global float *)(data + get_group_id(1) * s2 + get_group_id(0) * s1 + i * s0) *= -1;
}
