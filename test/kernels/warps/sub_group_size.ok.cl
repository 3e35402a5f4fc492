// The kernel fixes the size that its indices take for granted.
// expect: proved
// gpuproof: block=256 grid=1
__attribute__((qcom_reqd_sub_group_size("full")))
__kernel void sums(__global const int *in, __global int *out) {
  const int sum = sub_group_reduce_add(in[get_local_id(0)]);
  if (get_sub_group_local_id() == 0)
    out[get_local_id(0) / 128] = sum + get_sub_group_id();
}
