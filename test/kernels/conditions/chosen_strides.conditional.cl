// A flag chooses which index has the stride.
// expect: conditional
// expect-condition: requires turned != 0 || lead >= columns
// expect-condition: requires turned == 0 || lead >= rows
kernel void scale(global float *m, int rows, int columns, int lead, int turned) {
  const int r = get_global_id(0), c = get_global_id(1);
  const int down = turned ? 1 : lead, across = turned ? lead : 1;
  if (r < rows && c < columns) m[r * down + c * across] *= 2;
}
