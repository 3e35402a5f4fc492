// Matrix times vectors, a sub-group for each row and two rows for each work-group. The host rounds the rows up to even.
// With an odd count the spare sub-group stores past its column: onto the next column, or past the buffer.
// expect: conditional
// expect-condition: requires rows >= 2 * (long)get_num_groups(0)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__attribute__((reqd_work_group_size(16, 2, 1), intel_reqd_sub_group_size(16)))
__kernel void products(__global const float *matrix, __global const float *vectors, __global float *out, int rows,
                       int depth) {
  int row = 2 * get_group_id(0) + get_sub_group_id();
  int column = get_group_id(1);
  float part = 0;
  for (int k = get_sub_group_local_id(); k < depth; k += 16) part += matrix[row * depth + k] * vectors[column * depth + k];
  float whole = sub_group_reduce_add(part);
  if (get_sub_group_local_id() == 0) out[column * rows + row] = whole;
}
