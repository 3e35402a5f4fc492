// expect: bug race
// expect-message: does not hold both threads
// gpuproof: block=32 grid=1
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__kernel void reverse(__global int *out) {
  __local int cell[32];
  cell[get_local_id(0)] = get_local_id(0); // expect-here
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[get_local_id(0)] = cell[31 - get_local_id(0)]; // expect-here
}
