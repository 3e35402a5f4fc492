// A reduction must be called by the whole sub-group.
// expect: bug divergence
// gpuproof: block=16 grid=1
__attribute__((intel_reqd_sub_group_size(16)))
__kernel void pairs(__global int *data) {
  const uint id = get_local_id(0);
  if (id < 8) // expect-here
    data[id] = sub_group_reduce_max(data[id]); // expect-here
}
