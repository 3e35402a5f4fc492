// The second store runs only if the first moved the index on.
// expect: proved
// gpuproof: block=2 grid=1
kernel void pair(global int *out, int n) {
  int i = get_local_id(0) * 2;
  if (i < n) { out[i] = get_local_id(0); i += 1; }
  if (i < n) { out[i] = get_local_id(0); }
}
