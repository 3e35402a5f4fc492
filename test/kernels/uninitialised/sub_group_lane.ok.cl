// The correct twin of sub_group_lane.bad.cl.
// expect: proved
// options: -- -cl-std=CL2.0
// gpuproof: block=64 grid=1
__attribute__((intel_reqd_sub_group_size(16)))
__kernel void sub_group_lane(__global const float *in, __global float *out) {
  int t = get_local_id(0);
  float next = sub_group_shuffle(in[t], get_sub_group_local_id() + 1);
  if (get_sub_group_local_id() < 15) out[t] = next;
}
