// The sub-groups are only one row apart.
// expect: bug race
// gpuproof: block=64 grid=1
// gpuproof: extent out[128]
__attribute__((intel_reqd_sub_group_size(16)))
__kernel void copy(__global const uint *in, __global uint *out) {
  const uint2 value = intel_sub_group_block_read2(in + 32 * get_sub_group_id());
  intel_sub_group_block_write2(out + 16 * get_sub_group_id(), value); // expect-here
}
