// The kernel is written for one sub-group in each work-group, so that is no excuse.
// expect: conditional
// expect-condition: requires get_local_size(0) <= 16
// options: -- -cl-std=CL2.0
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__attribute__((intel_reqd_sub_group_size(16))) kernel void sums(global const float *in,
                                                                global float *out) {
  const int row = get_group_id(0) + get_sub_group_id();
  const float sum = sub_group_reduce_add(in[get_global_id(0)]);
  if (get_sub_group_local_id() == 0) out[row] = sum;
}
