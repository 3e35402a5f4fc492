// The second test is another one, and may hold where the first did not.
// expect: bug race
// gpuproof: block=2 grid=1
kernel void pair(global int *out, int n) {
  int i = get_local_id(0) * 2;
  if (i < n) { out[i] = get_local_id(0); i += 1; } // expect-here
  if (i == n) { out[0] = get_local_id(0) + 2; } // expect-here
}
