// The correct twin of same_value_iteration.bad.cl.
// expect: proved
// gpuproof: block=64 grid=1
__kernel void same_value_iteration(__global int *out, int n) {
  for (int i = 0; i < n; i++)
    out[0] = n;
}
