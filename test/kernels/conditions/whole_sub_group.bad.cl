// The kernel provides for several sub-groups, so a single one does not excuse its narrow barrier.
// expect: bug race
// options: -- -cl-std=CL2.0
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__attribute__((reqd_work_group_size(64, 1, 1))) kernel void reverse(global float *data) {
  local float scratch[64];
  scratch[get_local_id(0)] = data[get_global_id(0)]; // expect-here
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = scratch[63 - get_local_id(0)]; // expect-here
}
