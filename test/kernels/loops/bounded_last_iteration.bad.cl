// A bound on the iteration number that is one too low would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
// gpuproof: requires n <= 1000
__kernel void last_round(__global int *out, int n) {
  int t = get_local_id(0), i = 0;
  do {
    out[i == 1000 ? 0 : t] = t; // expect-here
  } while (i++ < n);
}
