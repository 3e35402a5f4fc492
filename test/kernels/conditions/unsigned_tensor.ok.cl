// That an unsigned index does not wrap is a need.
// expect: proved
// expect-need: n0 * n1 * n2 * n3 < 2^31
kernel void fill(global float *out, uint n0, uint n1, uint n2, uint n3) {
  const uint i1 = get_group_id(0), i2 = get_group_id(1), i3 = get_group_id(2);
  if (i1 >= n1 || i2 >= n2 || i3 >= n3)
    return;
  for (uint i0 = get_local_id(0); i0 < n0; i0 += get_local_size(0))
    out[((i3 * n2 + i2) * n1 + i1) * n0 + i0] = i1;
}
