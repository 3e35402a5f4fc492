// A shuffle may be called by some of a sub-group.
// expect: proved
// gpuproof: block=16 grid=1
__attribute__((intel_reqd_sub_group_size(16)))
__kernel void pairs(__global int *data) {
  const uint id = get_local_id(0);
  if (id < 8)
    data[id] = intel_sub_group_shuffle_xor(data[id], 1);
}
