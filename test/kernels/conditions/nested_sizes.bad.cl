// Each thread writes five rows of its four.
// expect: bug race
kernel void fill(global float *out, uint rows) {
  const int i = get_global_id(0), j = get_global_id(1);
  for (int k = 0; k < 5; ++k)
    out[((i << 2) + k) * rows + j] = i; // expect-here
}
