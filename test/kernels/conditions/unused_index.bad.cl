// The index is read and then forgotten, so there is more than one thread.
// expect: bug race
__kernel void count(__global int *out) {
  int i = get_global_id(0);
  out[0] += 1; // expect-here
}
