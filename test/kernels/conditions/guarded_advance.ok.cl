// The index moves on only after a store, so each test implies those before it.
// expect: conditional
// expect-condition: requires m >= 32
// gpuproof: block=8,8 grid=4,4
kernel void rows(global int *out, int m, int n) {
  int i = get_global_id(0) * 3 * m + get_global_id(1);
  if (i < m * n) { out[i] = get_global_id(0); i += m; }
  if (i < m * n) { out[i] = get_global_id(0); i += m; }
  if (i < m * n) { out[i] = get_global_id(0); }
}
