// The same loop stops just short of the iteration that races.
// expect: proved
// gpuproof: block=64 grid=1
// gpuproof: requires n <= 999
__kernel void last_round(__global int *out, int n) {
  int t = get_local_id(0), i = 0;
  do {
    out[i == 1000 ? 0 : t] = t;
  } while (i++ < n);
}
