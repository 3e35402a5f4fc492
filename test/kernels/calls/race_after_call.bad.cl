// Both accesses follow the call, so whatever it does, it cannot order them.
// expect: bug race
float sample(int);
__kernel void mirror(__global float *out, __local float *tile) {
  int t = get_local_id(0);
  tile[t] = sample(t);                                          // expect-here
  out[get_global_id(0)] = tile[get_local_size(0) - 1 - t];      // expect-here
}
