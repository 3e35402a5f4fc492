// The host launches as many work-items as there are columns.
// expect: conditional
// expect-condition: requires get_local_size(0) == columns
kernel void reverse(global float *rows, local float *row, int columns) {
  const int column = get_local_id(0);
  if (column >= columns) return;
  row[column] = rows[get_group_id(0) * columns + column];
  barrier(CLK_LOCAL_MEM_FENCE);
  rows[get_group_id(0) * columns + column] = row[columns - 1 - column];
}
