// A thread has room for two rows and writes three.
// expect: bug race
// gpuproof: block=8,8 grid=4,4
kernel void rows(global int *out, int m, int n) {
  int i = get_global_id(0) * 2 * m + get_global_id(1);
  if (i < m * n) { out[i] = get_global_id(0); i += m; } // expect-here
  if (i < m * n) { out[i] = get_global_id(0); i += m; } // expect-here
  if (i < m * n) { out[i] = get_global_id(0); } // expect-here
}
