// The index wraps unless the product of the sizes fits.
// expect: conditional
// expect-condition: requires rows >= get_global_size(1)
// expect-condition: requires 4 * (long)rows * (long)get_global_size(0) <= 1073741823
kernel void fill(global float *out, uint rows) {
  const int i = get_global_id(0), j = get_global_id(1);
  for (int k = 0; k < 4; ++k)
    out[((i << 2) + k) * rows + j] = i;
}
