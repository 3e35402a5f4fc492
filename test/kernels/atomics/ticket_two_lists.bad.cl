// Two counters fill two lists.
// Both fill the same list.
// expect: bug race
// gpuproof: block=64 grid=any
__kernel void split(__global const int *in, __global int *counts, __global int *low, __global int *high) {
  int v = in[get_global_id(0)];
  if (v < 0) low[atomic_inc(&counts[0])] = v; // expect-here
  else low[atomic_inc(&counts[1])] = v; // expect-here
}
