// The scratch array has room for one sub-group of 64.
// expect: conditional
// expect-condition: requires get_local_size(0) == get_max_sub_group_size()
// options: -- -cl-std=CL2.0
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__attribute__((reqd_work_group_size(64, 1, 1))) kernel void swap(global float *data) {
  local float scratch[64];
  local float *own = scratch + 64 * get_sub_group_id();
  const uint lane = get_sub_group_local_id();
  own[lane] = data[get_global_id(0)];
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = own[lane ^ 1];
}
