// The array has room only if a sub-group has 32 work-items or more.
// expect: bug bounds
// options: -- -cl-std=CL2.0
// gpuproof: block=128 grid=any
kernel void sums(global const float *in, global float *out) {
  local float part[4];
  const float sum = sub_group_reduce_add(in[get_global_id(0)]);
  if (get_sub_group_local_id() == 0)
    part[get_sub_group_id()] = sum; // expect-here
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    float all = 0;
    for (uint i = 0; i < get_num_sub_groups(); ++i)
      all += part[i];
    out[get_group_id(0)] = all;
  }
}
