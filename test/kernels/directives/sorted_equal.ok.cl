// The correct twin of sorted_equal.bad.cl.
// expect: proved
// gpuproof: block=64 grid=1
// gpuproof: sorted in
__kernel void sorted_equal(__global int *out, __global const int *in) {
  unsigned t = get_local_id(0);
  for (int i = in[t]; i < in[t + 1]; i++)
    out[i] = t;
}
