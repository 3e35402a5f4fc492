// Scales a matrix that is stored by rows or by columns, as a flag says.
// Right whenever lead covers the inner dimension, which is the condition to find.
// expect: conditional
// expect-condition: requires by_rows != 0 || lead >= rows
// expect-condition: requires by_rows == 0 || lead >= cols
// gpuproof: block=8,8 grid=any,any
__kernel void rescale(__global float *m, int rows, int cols, int lead, int by_rows, float f) {
  int r = get_global_id(0), c = get_global_id(1);
  if (r >= rows || c >= cols) return;
  int at = by_rows ? r * lead + c : c * lead + r;
  m[at] = f * m[at];
}
