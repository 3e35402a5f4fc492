// The first row of work-items reads what a third would have written.
// expect: bug uninitialised
// options: -- -cl-std=CL2.0
// gpuproof: block=64,2 grid=1
// gpuproof: requires get_max_sub_group_size() == get_local_size(0)
__kernel void sub_group_rows(__global const float *in, __global float *out) {
  __local float row[64];
  uint lane = get_sub_group_local_id();
  if (get_local_id(1) == 2) row[lane] = in[lane];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(1) == 0) out[lane] = row[lane]; // expect-here
}
