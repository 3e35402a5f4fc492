// That the product of the sizes fits is a need, and no condition.
// expect: conditional
// expect-condition: requires rows >= get_global_size(1)
kernel void fill(global float *out, uint rows) {
  const int i = get_global_id(0), j = get_global_id(1);
  for (int k = 0; k < 4; ++k)
    out[((i << 2) + k) * rows + j] = i;
}
