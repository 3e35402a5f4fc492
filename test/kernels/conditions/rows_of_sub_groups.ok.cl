// Four rows of one sub-group each hand their values to the first.
// expect: conditional
// expect-condition: block=16,4
// expect-condition: requires n >= (long)get_global_size(0)
// options: -- -cl-std=CL2.0
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__attribute__((intel_reqd_sub_group_size(16))) kernel void gather(global const float *in,
                                                                  global float *out, int n) {
  local float handed[3][16];
  const uint row = get_local_id(1), lane = get_sub_group_local_id();
  const size_t column = get_global_id(2) * n + get_global_id(0);
  if (row == 3)
    handed[2][lane] = in[3 * column];
  else if (row > 0)
    handed[row - 1][lane] = in[row * column];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (row == 0)
    out[column] = handed[0][lane] + handed[1][lane] + handed[2][lane];
}
