// Each row of the work-group is meant to be one sub-group, whatever size those have.
// expect: conditional
// expect-condition: requires get_local_size(0) == get_max_sub_group_size()
// options: -- -cl-std=CL2.0
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
kernel void sum_rows(global const float *in, global float *out) {
  const float sum = sub_group_reduce_add(in[get_global_id(0)]);
  if (get_sub_group_local_id() == 0)
    out[get_group_id(0)] = sum;
}
