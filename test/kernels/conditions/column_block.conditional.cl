// The host launches groups that are one work-item wide, and any number high.
// expect: conditional
// expect-condition: requires get_local_size(0) == 1
__kernel void upwards(__global const float *in, __global float *out, __local float *column) {
  int y = get_local_id(1);
  size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  column[y] = in[at];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[at] = column[get_local_size(1) - 1 - y];
}
